/** Internal: gathers settings from flags, files and programs, and checks them into immutable records. */
@NullMarked
package dev.halocline.config;

import org.jspecify.annotations.NullMarked;
