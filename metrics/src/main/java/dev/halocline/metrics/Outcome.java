package dev.halocline.metrics;

import java.util.Optional;

/**
 * How a run ended.
 *
 * @param complete whether all the cycles that were asked for were run
 * @param ghostsChecked the filled ghost cells that were checked in the timed cycles
 * @param untouchedChecked likewise, those that an exchange must leave alone
 * @param failure what went wrong, if anything did
 */
public record Outcome(
        boolean complete,
        long cycles,
        long warmupCycles,
        long ghostsChecked,
        long untouchedChecked,
        Optional<String> failure) {

    /** Whether some timed cycles were checked, and nothing failed. */
    public boolean verified() {
        return cycles > 0 && failure.isEmpty();
    }
}
