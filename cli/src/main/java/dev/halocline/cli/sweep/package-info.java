/** Internal: the combinations of a sweep, how they are run and ranked, and the files that it writes. */
@NullMarked
package dev.halocline.cli.sweep;

import org.jspecify.annotations.NullMarked;
