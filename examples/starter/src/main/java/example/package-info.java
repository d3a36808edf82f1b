/** A first program on Halocline. */
@NullMarked
package example;

import org.jspecify.annotations.NullMarked;
