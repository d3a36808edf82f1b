package dev.halocline.transport.probe;

/**
 * How an experiment ended.
 *
 * @param nanos the median time of one trade, if it was timed
 * @param detail one line; after a failure it completes "the test ...", and when untried it is a clause
 */
public record Finding(Experiment experiment, Outcome outcome, long nanos, String detail) {
    public enum Outcome {
        PASSED,
        /** It crashed, hung, reported an error or delivered wrong bytes. */
        FAILED,
        /** MPI was never handed the memory, so nothing was learnt. */
        UNTRIED
    }

    public Finding {
        detail = detail.strip().replaceAll("[\\s\\p{Cntrl}]+", " ");
    }

    static Finding failed(Experiment experiment, String how) {
        return new Finding(experiment, Outcome.FAILED, 0, how);
    }

    static Finding untried(Experiment experiment, String why) {
        return new Finding(experiment, Outcome.UNTRIED, 0, why);
    }

    public boolean passed() {
        return outcome == Outcome.PASSED;
    }

    /** One line, which {@link #parse} reads. */
    String line() {
        return String.join(" ", experiment.word(), outcome.name(), Long.toString(nanos), detail);
    }

    static Finding parse(String line) {
        String[] parts = line.split(" ", 4);
        return new Finding(Experiment.parse(parts[0]), Outcome.valueOf(parts[1]), Long.parseLong(parts[2]), parts[3]);
    }
}
