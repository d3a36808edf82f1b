/** Halocline's public API. Start at {@link dev.halocline.Domain}. A program implements none of the interfaces but
 * {@link dev.halocline.Boundary.Filler}, so later releases may add methods to them. */
@NullMarked
package dev.halocline;

import org.jspecify.annotations.NullMarked;
