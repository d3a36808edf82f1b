/** Internal: reads boxes of NumPy's {@code .npy} files, and writes such files. */
@NullMarked
package dev.halocline.npy;

import org.jspecify.annotations.NullMarked;
