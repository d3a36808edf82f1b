package dev.halocline;

import static dev.halocline.ElementType.FLOAT64;
import static dev.halocline.ElementType.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.testing.Mode;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MeteringTest {
    private static final Grid GRID = Grid.of(8, 8, 8).periodic();

    private final MeterRegistry registry = new SimpleMeterRegistry();

    private Domain open(Mode mode, Grid grid, int... parts) {
        return mode.domain(grid).divide(parts).meterRegistry(registry).open();
    }

    private static Exchange exchange(Domain domain, Ghost ghost) {
        return domain.exchange(domain.field("u", FLOAT64, ghost), domain.field("v", INT32, ghost));
    }

    private Map<String, Long> phasesWithSamples() {
        return registry.find("halocline.phase").timers().stream()
                .filter(timer -> timer.count() > 0)
                .collect(Collectors.toMap(timer -> timer.getId().getTag("phase"), Timer::count));
    }

    private long count(String name) {
        return (long) registry.get("halocline." + name).counter().count();
    }

    @ParameterizedTest
    @EnumSource
    void eachPhaseThatHappensHasOneSamplePerSubdomainPerSampledExchange(Mode mode) {
        try (Domain domain = open(mode, GRID, 2, 2, 2)) {
            domain.repeat(40, domain.step().exchange(exchange(domain, Ghost.of(1))));
        }
        long samples = 8L * (mode.isGpu() ? 2 : 40);
        long ghostBytes = 320 * (216 - 64) * 12;
        assertThat(phasesWithSamples())
                .isEqualTo(
                        mode.copiesLocally()
                                ? Map.of("wait", samples, "local_copy", samples)
                                : Map.of("pack", samples, "send", samples, "wait", samples, "unpack", samples));
        assertThat(registry.get("halocline.exchange").timer().count()).isEqualTo(320);
        assertThat(count("cycles")).isEqualTo(40);
        assertThat(count("ghost.bytes")).isEqualTo(ghostBytes);
        assertThat(count("sent.bytes")).isEqualTo(mode.copiesLocally() ? 0 : ghostBytes);
        assertThat(count("messages")).as("one for each of 7 neighbours").isEqualTo(mode.copiesLocally() ? 0 : 320 * 7);
    }

    @ParameterizedTest
    @EnumSource
    void measuredExchangeIsOneSampleAndWarmUpIsNone(Mode mode) {
        try (Domain domain = open(mode, GRID, 2, 2, 2)) {
            Step step = domain.step().measure(exchange(domain, Ghost.of(1)));
            domain.warmUp(4, step);
            assertThat(phasesWithSamples()).isEmpty();
            assertThat(count("ghost.bytes")).isZero();
            domain.repeat(3, step);
            domain.warmUp(4, step);
        }
        assertThat(registry.get("halocline.exchange").timer().count()).isEqualTo(3);
        assertThat(count("cycles")).isEqualTo(3);
        assertThat(phasesWithSamples().values()).containsOnly(mode.isGpu() ? 8L : 24L);
    }

    @ParameterizedTest
    @EnumSource(names = {"CPU_BUFFERED", "CUDA_BUFFERED"})
    void nothingIsSentAlongAnAxisOfWidthZero(Mode mode) {
        try (Domain domain = open(mode, GRID, 2, 2, 2)) {
            domain.repeat(1, domain.step().exchange(exchange(domain, Ghost.of(0, 0, 1))));
        }
        assertThat(count("messages")).isEqualTo(8);
        assertThat(count("sent.bytes")).isEqualTo(8 * 2 * 16 * 12);
    }

    @ParameterizedTest
    @EnumSource
    void exchangeWithoutGhostsHasNoPhases(Mode mode) {
        try (Domain domain = open(mode, GRID, 2, 2, 2)) {
            domain.repeat(2, domain.step().exchange(exchange(domain, Ghost.of(0))));
        }
        assertThat(phasesWithSamples()).isEmpty();
        assertThat(count("messages")).isZero();
        assertThat(count("cycles")).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"CPU_LOCAL_COPY", "CUDA_LOCAL_COPY"})
    void subdomainThatCopiesOnlyFromItselfHasNoWait(Mode mode) {
        try (Domain domain = open(mode, GRID, 1, 1, 1)) {
            domain.repeat(2, domain.step().exchange(exchange(domain, Ghost.of(1))));
        }
        assertThat(phasesWithSamples()).isEqualTo(Map.of("local_copy", mode.isGpu() ? 1L : 2L));
    }

    @ParameterizedTest
    @EnumSource(names = {"CPU_BUFFERED", "CUDA_BUFFERED"})
    void slowLinkShowsInTheSendPhaseAndTheExchange(Mode mode) {
        try (Domain domain = mode.domain(GRID)
                .subdomains(2)
                .set("link-latency", "30ms")
                .meterRegistry(registry)
                .open()) {
            domain.repeat(1, domain.step().measure(exchange(domain, Ghost.of(1))));
        }
        Timer send = registry.get("halocline.phase").tag("phase", "send").timer();
        assertThat(send.mean(TimeUnit.MILLISECONDS)).isGreaterThanOrEqualTo(30);
        assertThat(registry.get("halocline.exchange").timer().mean(TimeUnit.MILLISECONDS))
                .isGreaterThanOrEqualTo(30);
    }
}
