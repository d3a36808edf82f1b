/** Solvers on the public API alone, to read and to copy. The package is internal: it may change in any release. */
@NullMarked
package dev.halocline.examples;

import org.jspecify.annotations.NullMarked;
