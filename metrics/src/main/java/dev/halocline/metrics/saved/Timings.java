package dev.halocline.metrics.saved;

import dev.halocline.metrics.Latency;
import java.util.Map;
import java.util.Optional;

/**
 * The times of a job, or of one of its ranks.
 *
 * @param phases by name, since a later release may add one
 */
public record Timings(Latency exchange, Map<String, Latency> phases) {
    static Timings read(Value holder) {
        return new Timings(
                latency(holder.get("exchange_us")), holder.get("phases_us").members(Timings::latency));
    }

    public Optional<Latency> of(String phase) {
        return Optional.ofNullable(phases.get(phase));
    }

    private static Latency latency(Value value) {
        return new Latency(
                value.get("count").count(),
                value.get("mean").amount(),
                value.get("p50").amount(),
                value.get("p99").amount(),
                value.get("max").amount());
    }
}
