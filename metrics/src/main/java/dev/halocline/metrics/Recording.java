package dev.halocline.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Optional;

/**
 * Where a domain's samples go, besides its own figures, and how many it takes.
 *
 * @param understudies registries of the same kinds, for the samples of the warm-up
 * @param phaseSampling phases are timed on one turn in this many
 */
public record Recording(
        List<MeterRegistry> registries,
        List<MeterRegistry> understudies,
        int phaseSampling,
        Optional<Timeline> timeline) {
    /** A prime, so that a step of several turns has each of them sampled. */
    private static final int ON_A_GPU = 17;

    /** Hears when each stretch of a phase ran, from any thread. */
    public interface Timeline {
        /** Takes a stretch that began at a moment of {@link System#nanoTime}. */
        void add(int subdomain, long turn, Phase phase, long began, long nanos);
    }

    /** To time a phase on a GPU costs about as much as a small phase does. */
    public static int phaseSampling(boolean onGpu, boolean tracing) {
        return onGpu && !tracing ? ON_A_GPU : 1;
    }
}
