package dev.halocline.metrics;

import dev.halocline.mesh.plan.Decomposition;

/** What a domain chose to run on. */
public record Setup(
        Decomposition decomposition,
        int ranks,
        int threads,
        Choice device,
        String deviceModel,
        Choice transport,
        boolean localCopy) {

    /** A setting's outcome, as the word that would ask for it, and why it came out so. */
    public record Choice(String name, String reason) {}
}
