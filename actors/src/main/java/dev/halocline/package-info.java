/** Halocline's public API. Start at {@link dev.halocline.Domain}. */
@NullMarked
package dev.halocline;

import org.jspecify.annotations.NullMarked;
