package dev.halocline.metrics.saved;

import java.util.Optional;

/**
 * One rank of a saved run.
 *
 * @param timings empty if the job failed before they were gathered
 */
public record SavedRank(long number, String host, long subdomains, Optional<Timings> timings) {
    static SavedRank read(Value rank) {
        return new SavedRank(
                rank.get("rank").count(),
                rank.get("host").text(),
                rank.get("subdomains").count(),
                rank.find("exchange_us").map(_ -> Timings.read(rank)));
    }
}
