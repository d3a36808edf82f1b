package dev.halocline.lists;

import static dev.halocline.ElementType.FLOAT64;
import static dev.halocline.ElementType.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.Combine;
import dev.halocline.Domain;
import dev.halocline.ElementArray;
import dev.halocline.Elements;
import dev.halocline.IndexHalo;
import dev.halocline.ListExchange;
import dev.halocline.Step;
import dev.halocline.Subdomain;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** What a list exchange promises of its memory. */
final class Buffers {
    private static final int ELEMENTS = 2000;
    private static final int SENT = 1000;

    private final MeterRegistry registry;
    private final Domain domain;
    private final Elements elements;
    private final ElementArray destination;
    private final IndexHalo halo;
    private final ListExchange gather;
    private final ListExchange scatter;
    private final ListExchange migration;
    private volatile IntUnaryOperator sentAtStep = _ -> SENT;

    private Buffers(Domain domain, MeterRegistry registry) {
        this.domain = domain;
        this.registry = registry;
        elements = domain.elements("nodes");
        destination = elements.array("destination", INT32, 1);
        ElementArray values = elements.array("values", FLOAT64, 3);
        halo = elements.halo(sub -> new IndexHalo.Exports(
                IntStream.range(0, sent(sub)).toArray(),
                IntStream.range(0, sent(sub)).map(_ -> next(sub)).toArray()));
        gather = halo.gather(values);
        scatter = halo.scatter(Combine.SUM, values);
        migration = elements.migration(destination);
        domain.forEach(sub -> elements.resize(sub, ELEMENTS));
    }

    static void check(Domain.Builder builder, Consumer<Buffers> promise) {
        MeterRegistry registry = new SimpleMeterRegistry();
        try (Domain domain = builder.subdomains(3).meterRegistry(registry).open()) {
            promise.accept(new Buffers(domain, registry));
        }
    }

    private int sent(Subdomain sub) {
        return sentAtStep.applyAsInt((int) sub.step());
    }

    private int next(Subdomain sub) {
        return (sub.index() + 1) % 3;
    }

    private void aim(Subdomain sub) {
        sub.write(
                destination,
                MemorySegment.ofArray(IntStream.range(0, elements.count(sub) + elements.ghosts(sub))
                        .map(i -> i < sent(sub) ? next(sub) : sub.index())
                        .toArray()));
    }

    private Step everything() {
        return domain.step()
                .rebuild(halo)
                .exchange(gather)
                .exchange(scatter)
                .compute(this::aim)
                .exchange(migration);
    }

    void listsThatVaryByFivePercentAllocateNothing() {
        // The first is the shortest, which leaves the least room.
        sentAtStep = step -> step == 0
                ? SENT
                : step == 29 ? SENT + SENT / 20 : SENT + new SplittableRandom(step).nextInt(SENT / 20 + 1);
        domain.repeat(1, everything());
        double atFirst = allocations();
        domain.repeat(29, everything());
        assertThat(allocations()).isEqualTo(atFirst);

        sentAtStep = _ -> SENT + SENT / 5;
        domain.repeat(1, everything());
        assertThat(allocations()).isGreaterThan(atFirst);
    }

    void buffersGrowByTheFactorAndCanBeReservedAndShrunk() {
        domain.repeat(1, domain.step().rebuild(halo));
        assertSizes(gather, SENT, 0, 0);
        domain.run(gather);
        assertSizes(gather, SENT, 1100, 1100);
        gather.shrinkToFit();
        assertSizes(gather, SENT, SENT, SENT);
        gather.reserve(new ListExchange.Size(3000, 10));
        assertSizes(gather, SENT, 3000, SENT);
        sentAtStep = _ -> 1500;
        domain.repeat(1, domain.step().rebuild(halo).exchange(gather));
        assertSizes(gather, 1500, 3000, 1650);

        migration.reserve(new ListExchange.Size(1500, 1500));
        domain.forEach(this::aim);
        double reserved = allocations();
        domain.run(migration);
        assertThat(allocations()).isEqualTo(reserved);
        assertSizes(migration, 1500, 1500, 1500);
    }

    void aOneOffCallAllocatesAndKeepsNothing() {
        Step step = domain.step()
                .rebuild(halo)
                .exchangeOnce(gather)
                .compute(this::aim)
                .exchangeOnce(migration);
        domain.repeat(1, domain.step().rebuild(halo));
        double bytes = bytes();
        for (int call = 0; call < 3; call++) {
            double before = allocations();
            domain.repeat(1, step);
            assertThat(allocations()).isGreaterThanOrEqualTo(before + 4);
            assertThat(bytes()).isEqualTo(bytes);
        }
        assertSizes(gather, SENT, 0, 0);
    }

    private void assertSizes(ListExchange exchange, long needed, long send, long receive) {
        domain.forEach(sub -> {
            assertThat(exchange.needed(sub)).isEqualTo(new ListExchange.Size(needed, needed));
            assertThat(exchange.capacity(sub)).isEqualTo(new ListExchange.Size(send, receive));
        });
    }

    private double allocations() {
        return registry.get("halocline.buffer.allocations").functionCounters().stream()
                .mapToDouble(FunctionCounter::count)
                .sum();
    }

    private double bytes() {
        return registry.get("halocline.buffer.bytes").gauges().stream()
                .mapToDouble(Gauge::value)
                .sum();
    }
}
