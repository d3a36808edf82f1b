/** Internal: the work of {@code halocline run}, written on the public API: fill, exchange, check. */
@NullMarked
package dev.halocline.cli.run;

import org.jspecify.annotations.NullMarked;
