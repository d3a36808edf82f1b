/** Internal: the page that Prometheus scrapes, its server, and the file by which it finds the ranks. */
@NullMarked
package dev.halocline.metrics.prometheus;

import org.jspecify.annotations.NullMarked;
