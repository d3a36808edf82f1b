/** Internal: the timeline of a job's phases, in a file that Perfetto opens. */
@NullMarked
package dev.halocline.metrics.trace;

import org.jspecify.annotations.NullMarked;
