package dev.halocline;

/** How several values become one. NaN spreads through each, and integer sums wrap. */
public enum Combine {
    /** Their sum. */
    SUM,
    /** The least. */
    MIN,
    /** The greatest. */
    MAX
}
