/** Internal: the meters of a domain, the figures read from them, and the table and report that show those. */
@NullMarked
package dev.halocline.metrics;

import org.jspecify.annotations.NullMarked;
