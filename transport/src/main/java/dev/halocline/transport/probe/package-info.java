/** Internal: finds out what MPI can do with GPU memory, in processes that may die of it. */
@NullMarked
package dev.halocline.transport.probe;

import org.jspecify.annotations.NullMarked;
