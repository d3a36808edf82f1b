/** Internal: reports as they are read back from the JSON of a run or of a sweep. */
@NullMarked
package dev.halocline.metrics.saved;

import org.jspecify.annotations.NullMarked;
