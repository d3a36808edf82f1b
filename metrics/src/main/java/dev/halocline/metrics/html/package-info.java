/** Internal: reports drawn as one page, with no script and nothing to fetch. */
@NullMarked
package dev.halocline.metrics.html;

import org.jspecify.annotations.NullMarked;
