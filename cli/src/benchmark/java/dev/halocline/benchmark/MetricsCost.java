package dev.halocline.benchmark;

import dev.halocline.actors.ActorDomain;
import dev.halocline.actors.DomainRequest;
import dev.halocline.cli.run.Cycles;
import dev.halocline.config.DeviceChoice;
import dev.halocline.config.Halo;
import dev.halocline.config.Sources;
import dev.halocline.config.Workload;
import dev.halocline.metrics.Outcome;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/**
 * What metrics add to the mean time of an exchange. Two processes can differ by more than that, so the variants take
 * turns in one job, for a second each, and are compared within each round.
 */
public final class MetricsCost {
    private static final Duration TURN = Duration.ofSeconds(1);
    private static final int ROUNDS_FOR_THE_JIT = 2;
    private static final int DEFAULT_ROUNDS = 21;

    private enum Case {
        C1("100x100x100", "1x1x1", 3, "cpu", 1, 20),
        C3("32x16x16", "2x1x1", 1, "cpu", 2, 1000),
        G1("100x100x100", "1x1x1", 3, "cuda", 1, 500);

        private final String grid;
        private final String divide;
        private final int vars;
        private final String device;
        private final int ranks;
        private final int warmUp;

        Case(String grid, String divide, int vars, String device, int ranks, int warmUp) {
            this.grid = grid;
            this.divide = divide;
            this.vars = vars;
            this.device = device;
            this.ranks = ranks;
            this.warmUp = warmUp;
        }

        Sources settings() {
            return Sources.none()
                    .withProgram("grid", grid)
                    .withProgram("divide", divide)
                    .withProgram("vars", Integer.toString(vars))
                    .withProgram("device", device)
                    .withProgram("ranks", Integer.toString(ranks))
                    .withProgram("threads", "1")
                    .withProgram("local-copy", "on")
                    .withProgram("warmup", Integer.toString(warmUp))
                    .withProgram("duration", TURN.toMillis() + "ms");
        }
    }

    private enum Variant {
        /** Only the whole exchange is timed, and its phases just once. */
        UNTIMED,
        /** Phases are timed for the report, and nothing is served. */
        DEFAULT,
        /** As the default, and each rank is scraped once in the middle of the turn. */
        SCRAPED;

        Sources settings(Case measured) {
            return switch (this) {
                case UNTIMED -> measured.settings().withProgram("phase-sampling", Integer.toString(Integer.MAX_VALUE));
                case DEFAULT -> measured.settings();
                case SCRAPED -> measured.settings().withProgram("metrics-port", "0");
            };
        }
    }

    private record Turn(double micros, boolean speaks) {}

    private record Round(Map<Variant, Turn> turns) {
        Turn of(Variant variant) {
            return Objects.requireNonNull(turns.get(variant));
        }

        double percentOver(Variant variant, Variant base) {
            return 100 * (of(variant).micros() / of(base).micros() - 1);
        }
    }

    private MetricsCost() {}

    public static void main(String[] arguments) {
        if (!String.join(" ", arguments).matches("(C1|C3|G1)( [1-9]\\d{0,3})?")) {
            System.err.println("halocline: use MetricsCost C1|C3|G1 [ROUNDS], and for C3 mpirun -n 2.");
            System.exit(2);
        }
        Case measured = Case.valueOf(arguments[0]);
        int count = arguments.length > 1 ? Integer.parseInt(arguments[1]) : DEFAULT_ROUNDS;
        List<Variant> order = new ArrayList<>(List.of(Variant.values()));
        List<Round> rounds = new ArrayList<>();
        while (rounds.size() < ROUNDS_FOR_THE_JIT + count) {
            Map<Variant, Turn> turns = new EnumMap<>(Variant.class);
            order.forEach(variant -> turns.put(variant, measure(variant.settings(measured))));
            rounds.add(new Round(turns));
            Collections.rotate(order, 1);
        }
        if (rounds.getFirst().of(Variant.DEFAULT).speaks()) {
            print(measured, rounds.subList(ROUNDS_FOR_THE_JIT, rounds.size()));
        }
    }

    private static Turn measure(Sources settings) {
        // What earlier turns left on the heap would otherwise be collected in this one's time.
        System.gc();
        Halo halo = Halo.from(settings);
        try (ActorDomain domain = ActorDomain.open(
                new DomainRequest(halo.grid(), settings, DeviceChoice.AUTO, new CompositeMeterRegistry(), true))) {
            Cycles cycles = new Cycles(domain, domain.group(), halo, Workload.from(settings));
            List<URI> pages = domain.rank() == 0 ? domain.publication().pages() : List.of();
            CompletableFuture<?> scrape = CompletableFuture.runAsync(
                    () -> pages.forEach(MetricsCost::scrape),
                    CompletableFuture.delayedExecutor(TURN.toMillis() / 2, TimeUnit.MILLISECONDS));
            Outcome outcome = cycles.run(() -> false, _ -> {}).outcome();
            if (!outcome.verified()) {
                throw new IllegalStateException(outcome.toString());
            }
            scrape.join();
            String mean = Double.toString(domain.figures().exchange().mean());
            return new Turn(
                    domain.group().allGather(mean, "gathering the times").stream()
                            .mapToDouble(Double::parseDouble)
                            .average()
                            .orElseThrow(),
                    domain.rank() == 0);
        }
    }

    private static void scrape(URI page) {
        try (InputStream text = page.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            text.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void print(Case measured, List<Round> rounds) {
        System.out.printf("%s, %s rounds: median (quartiles)%n", measured, rounds.size());
        for (Variant variant : Variant.values()) {
            print(variant + ", us", rounds, round -> round.of(variant).micros());
        }
        print("scraped over default, %", rounds, round -> round.percentOver(Variant.SCRAPED, Variant.DEFAULT));
        print("scraped over untimed, %", rounds, round -> round.percentOver(Variant.SCRAPED, Variant.UNTIMED));
    }

    private static void print(String name, List<Round> rounds, ToDoubleFunction<Round> figure) {
        double[] values = rounds.stream().mapToDouble(figure).toArray();
        Arrays.sort(values);
        int last = values.length - 1;
        System.out.printf(
                Locale.ROOT,
                "%-24s %9.2f (%.2f to %.2f)%n",
                name.toLowerCase(Locale.ROOT),
                (values[last / 2] + values[last - last / 2]) / 2,
                values[last / 4],
                values[last - last / 4]);
    }
}
