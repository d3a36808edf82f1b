package dev.halocline.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.HdrHistogram.Histogram;

/** The timers and counters of exchanges, in one registry. No label names a subdomain, so their number is fixed. */
final class MeterSet {
    final Timing exchange;
    final Tally cycles;
    final Tally messages;
    final Tally sentBytes;
    final Tally ghostBytes;
    private final Map<Phase, Timing> phases = new EnumMap<>(Phase.class);

    MeterSet(MeterRegistry registry, Tags rank) {
        exchange = timing(registry, "halocline.exchange", rank, "Time of a whole exchange");
        for (Phase phase : Phase.values()) {
            Tags tags = rank.and("phase", phase.toString());
            phases.put(
                    phase, timing(registry, "halocline.phase", tags, "Time of one phase of one subdomain's exchange"));
        }
        cycles = tally(registry, "halocline.cycles", rank, "Steps completed");
        messages = tally(registry, "halocline.messages", rank, "Messages given to the transport");
        sentBytes = tally(registry, "halocline.sent.bytes", rank, "Bytes given to the transport");
        ghostBytes = tally(registry, "halocline.ghost.bytes", rank, "Bytes of ghost cells filled");
    }

    private static Timing timing(MeterRegistry registry, String name, Tags tags, String description) {
        return new Timing(
                Timer.builder(name).tags(tags).description(description).register(registry));
    }

    private static Tally tally(MeterRegistry registry, String name, Tags tags, String description) {
        return new Tally(
                Counter.builder(name).tags(tags).description(description).register(registry));
    }

    Timing of(Phase phase) {
        return Objects.requireNonNull(phases.get(phase));
    }

    Figures figures() {
        Map<Phase, Histogram> histograms = new EnumMap<>(Phase.class);
        phases.forEach((phase, timing) -> histograms.put(phase, timing.snapshot()));
        return new Figures(
                exchange.snapshot(),
                histograms,
                new Counts(cycles.sum(), messages.sum(), sentBytes.sum(), ghostBytes.sum()));
    }
}
