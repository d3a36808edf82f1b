package dev.halocline.metrics;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/** How many samples took from {@code from} up to {@code to} microseconds. */
public record Bucket(double from, double to, long count) {
    /** Each is 6% wider than the one before, so there are under 600 between a nanosecond and a day. */
    private static final int PER_DECADE = 40;

    /** The buckets that hold a sample, in ascending order. */
    static List<Bucket> of(Histogram nanos) {
        SortedMap<Integer, Long> counts = new TreeMap<>();
        for (HistogramIterationValue value : nanos.recordedValues()) {
            int index = (int) (PER_DECADE * Math.log10((double) Math.max(1, value.getValueIteratedTo())));
            counts.merge(index, value.getCountAtValueIteratedTo(), Long::sum);
        }
        return counts.entrySet().stream()
                .map(entry -> new Bucket(edge(entry.getKey()), edge(entry.getKey() + 1), entry.getValue()))
                .toList();
    }

    private static double edge(int index) {
        return new BigDecimal(Math.pow(10, (double) index / PER_DECADE) / 1e3, new MathContext(4)).doubleValue();
    }
}
