package dev.halocline.metrics.trace;

import dev.halocline.metrics.Phase;

/** One unbroken stretch of a phase. Its moments are nanoseconds since 1970, which ranks can compare. */
record Slice(int subdomain, long turn, Phase phase, long begin, long end) {
    Slice between(long from, long to) {
        return new Slice(subdomain, turn, phase, from, to);
    }
}
