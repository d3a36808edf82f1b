package dev.halocline.metrics;

/**
 * What the timed cycles moved.
 *
 * @param sentBytes those given to the transport
 * @param ghostBytes those of the ghost cells that were filled, by the transport or by local copy
 */
public record Counts(long cycles, long messages, long sentBytes, long ghostBytes) {}
