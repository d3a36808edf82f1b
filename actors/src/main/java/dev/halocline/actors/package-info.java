/** Internal: the actors that own the subdomains, and the implementation of the public API on them. */
@NullMarked
package dev.halocline.actors;

import org.jspecify.annotations.NullMarked;
