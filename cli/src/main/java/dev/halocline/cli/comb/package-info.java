/** Internal: the arguments of LLNL's Comb as our settings, its matrix of tests, and its result files. */
@NullMarked
package dev.halocline.cli.comb;

import org.jspecify.annotations.NullMarked;
