/** Internal: the CPU as a device, on off-heap memory. Its streams do their work at once. */
@NullMarked
package dev.halocline.gpu.cpu;

import org.jspecify.annotations.NullMarked;
