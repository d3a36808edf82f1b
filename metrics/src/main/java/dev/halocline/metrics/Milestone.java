package dev.halocline.metrics;

/** A moment in an exchange, by which its time can be split into stretches that do not overlap. */
public enum Milestone {
    /** The first receive is about to be posted. */
    POSTING,
    POSTED,
    /** The transport has the last message. */
    DEPARTED,
    /** The last ghost is filled. */
    FILLED
}
