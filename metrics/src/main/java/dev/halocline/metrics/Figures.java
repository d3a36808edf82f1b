package dev.halocline.metrics;

import java.util.EnumMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** What a domain's meters held at one moment. */
public final class Figures {
    private final Histogram exchange;
    private final Map<Phase, Histogram> phases;
    private final Counts counts;

    Figures(Histogram exchange, Map<Phase, Histogram> phases, Counts counts) {
        this.exchange = exchange;
        this.phases = phases;
        this.counts = counts;
    }

    public Latency exchange() {
        return Latency.of(exchange);
    }

    /** The phases that happened, in the order of an exchange. */
    public Map<Phase, Latency> phases() {
        Map<Phase, Latency> happened = new EnumMap<>(Phase.class);
        phases.forEach((phase, histogram) -> {
            if (histogram.getTotalCount() > 0) {
                happened.put(phase, Latency.of(histogram));
            }
        });
        return happened;
    }

    public Counts counts() {
        return counts;
    }

    /** A total as its share of one cycle. */
    public long perCycle(long total) {
        return counts.cycles() == 0 ? 0 : total / counts.cycles();
    }

    /** The ghost bytes of a cycle over the mean time of an exchange. */
    public double ghostBytesPerSecond() {
        return exchange.getTotalCount() == 0 ? 0 : perCycle(counts.ghostBytes()) / (exchange.getMean() / 1e9);
    }
}
