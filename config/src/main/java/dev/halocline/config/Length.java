package dev.halocline.config;

import java.time.Duration;

/** How long the timed part of a run lasts. */
public sealed interface Length {
    record Cycles(long count) implements Length {}

    record Time(Duration duration) implements Length {}
}
