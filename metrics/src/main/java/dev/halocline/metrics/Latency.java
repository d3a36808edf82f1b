package dev.halocline.metrics;

import org.HdrHistogram.AbstractHistogram;

/** A summary of timed samples, in microseconds, to three significant digits. */
public record Latency(long count, double mean, double p50, double p99, double max) {
    static Latency of(AbstractHistogram nanos) {
        return new Latency(
                nanos.getTotalCount(),
                Math.rint(nanos.getMean()) / 1e3,
                nanos.getValueAtPercentile(50) / 1e3,
                nanos.getValueAtPercentile(99) / 1e3,
                nanos.getMaxValue() / 1e3);
    }
}
