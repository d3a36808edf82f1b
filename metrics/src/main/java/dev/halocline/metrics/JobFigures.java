package dev.halocline.metrics;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The figures of a job.
 *
 * @param byRank of all ranks, or of rank 0 alone if the job failed before they could be gathered
 */
public record JobFigures(List<Figures> byRank) {
    /** All the ranks' samples together. */
    public Figures merged() {
        return byRank.stream().reduce(Figures::plus).orElseThrow();
    }

    /** The rank whose exchanges took longest on average. */
    public int slowestRank() {
        return IntStream.range(0, byRank.size())
                .boxed()
                .max(Comparator.comparingDouble(
                        rank -> byRank.get(rank).exchange().mean()))
                .orElseThrow();
    }
}
