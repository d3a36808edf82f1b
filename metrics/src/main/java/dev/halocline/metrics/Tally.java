package dev.halocline.metrics;

import io.micrometer.core.instrument.Counter;
import java.util.concurrent.atomic.LongAdder;

/** A Micrometer counter, with this domain's exact share of it: a user's registry may serve several domains. */
final class Tally {
    private final Counter counter;
    private final LongAdder own = new LongAdder();

    Tally(Counter counter) {
        this.counter = counter;
    }

    void add(long amount) {
        counter.increment((double) amount);
        own.add(amount);
    }

    long sum() {
        return own.sum();
    }
}
