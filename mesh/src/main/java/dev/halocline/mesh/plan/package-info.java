/** Internal: splits a grid, and works out which bytes go where in an exchange. No threads and no I/O. */
@NullMarked
package dev.halocline.mesh.plan;

import org.jspecify.annotations.NullMarked;
