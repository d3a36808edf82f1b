/** Internal: moves packed halos between subdomains, behind one interface, {@link dev.halocline.transport.Transport}. */
@NullMarked
package dev.halocline.transport;

import org.jspecify.annotations.NullMarked;
