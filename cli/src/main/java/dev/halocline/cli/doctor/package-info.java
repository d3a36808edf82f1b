/** Internal: the checks of {@code halocline doctor}. */
@NullMarked
package dev.halocline.cli.doctor;

import org.jspecify.annotations.NullMarked;
