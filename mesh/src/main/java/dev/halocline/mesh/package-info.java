/** The value types of Halocline's public API: grids, boxes, ghost widths and stencils. */
@NullMarked
package dev.halocline.mesh;

import org.jspecify.annotations.NullMarked;
