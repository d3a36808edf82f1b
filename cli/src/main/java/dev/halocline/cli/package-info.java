/** Internal: the halocline command, with one class for each subcommand. */
@NullMarked
package dev.halocline.cli;

import org.jspecify.annotations.NullMarked;
