package dev.halocline.cli.sweep;

import dev.halocline.metrics.saved.Trial;

/** Where combinations are run. Called from one thread, and in a job by all ranks in the same order. */
public interface Runner {
    /** Whether combinations run in one JVM, and so on code that was compiled for those before them. */
    boolean sharesProcess();

    /** Whether another may be run: not after an interrupt, nor once a job's ranks have lost each other. */
    boolean goesOn();

    /** Runs it as {@code halocline run} would. A refusal or a failure is a result, and is not thrown. */
    Trial run(Combination combination);
}
