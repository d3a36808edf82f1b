package dev.halocline.metrics;

/**
 * What the timed cycles moved.
 *
 * @param sentBytes those given to the transport
 * @param ghostBytes those of the ghost cells that were filled, by the transport or by local copy
 */
public record Counts(long cycles, long messages, long sentBytes, long ghostBytes) {
    /** With another rank's. Ranks go through the same cycles, so those are not added. */
    Counts plus(Counts other) {
        return new Counts(
                Math.max(cycles, other.cycles),
                messages + other.messages,
                sentBytes + other.sentBytes,
                ghostBytes + other.ghostBytes);
    }
}
