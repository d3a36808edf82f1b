package dev.halocline.metrics;

import dev.halocline.gpu.Allocations;
import dev.halocline.gpu.MemoryKind;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.List;

/** Everything that one domain measures on one rank. Any thread may record. */
public final class Meters implements AutoCloseable {
    private final MeterRegistry registry;
    private final Tags rank;
    private final MeterSet timed;
    private final MeterSet discarded;
    private final List<Meter> ofThisDomain = new ArrayList<>();
    private volatile MeterSet current;

    public Meters(MeterRegistry registry, int rank, Allocations allocations) {
        this.registry = registry;
        this.rank = Tags.of("rank", Integer.toString(rank));
        timed = new MeterSet(registry, this.rank);
        discarded = new MeterSet(new SimpleMeterRegistry(), this.rank);
        current = timed;
        for (MemoryKind kind : MemoryKind.values()) {
            Tags tags = this.rank.and("memory", kind.toString());
            ofThisDomain.add(FunctionCounter.builder(
                            "halocline.buffer.allocations", allocations, all -> (double) all.count(kind))
                    .description("Allocations of fields, buffers and tables")
                    .tags(tags)
                    .register(registry));
            ofThisDomain.add(Gauge.builder("halocline.buffer.bytes", () -> allocations.liveBytes(kind))
                    .description("Bytes held in fields, buffers and tables")
                    .tags(tags)
                    .register(registry));
        }
    }

    /** Publishes which transport and device were chosen. */
    public void describe(Setup setup) {
        ofThisDomain.add(Gauge.builder("halocline.transport.info", () -> 1)
                .description("The transport and device in use")
                .tags(rank.and(
                        "transport",
                        setup.transport().name(),
                        "device",
                        setup.device().name()))
                .register(registry));
    }

    /** While warming up, samples take the same code path, so that it gets compiled too, and are thrown away. */
    public void setWarmingUp(boolean warmingUp) {
        current = warmingUp ? discarded : timed;
    }

    public void record(Phase phase, long nanos) {
        current.of(phase).record(nanos);
    }

    public void recordExchange(long nanos) {
        current.exchange.record(nanos);
    }

    public void countCycle() {
        current.cycles.add(1);
    }

    /** Counts what one subdomain moved in one exchange. */
    public void countHalos(int messages, long sentBytes, long ghostBytes) {
        MeterSet meters = current;
        meters.messages.add(messages);
        meters.sentBytes.add(sentBytes);
        meters.ghostBytes.add(ghostBytes);
    }

    public Figures figures() {
        return timed.figures();
    }

    /** Withdraws the meters that read this domain's state. Timers and counters stay, and a later domain adds to them. */
    @Override
    public void close() {
        ofThisDomain.forEach(registry::remove);
    }
}
