/** Internal: takes halos through host memory, for a transport that cannot read the device's. */
@NullMarked
package dev.halocline.transport.staged;

import org.jspecify.annotations.NullMarked;
