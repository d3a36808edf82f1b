/** Internal: memory, streams and copy kernels behind one interface, {@link dev.halocline.gpu.Device}. */
@NullMarked
package dev.halocline.gpu;

import org.jspecify.annotations.NullMarked;
