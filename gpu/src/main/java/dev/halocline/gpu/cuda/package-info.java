/** Internal: an NVIDIA GPU as a device, through JCuda's driver API. */
@NullMarked
package dev.halocline.gpu.cuda;

import org.jspecify.annotations.NullMarked;
