package dev.halocline.benchmark;

import dev.halocline.Boundary;
import dev.halocline.DeviceKind;
import dev.halocline.Domain;
import dev.halocline.examples.Heat;
import dev.halocline.mesh.Grid;
import java.util.Locale;

/**
 * How much of the exchange the heat solver hides behind its inner cells, on one thread and with local copy off. Alone,
 * the mock link takes as long as one step's computation. Under mpirun the link is the real one.
 */
public final class Overlap {
    private static final Grid GRID = Grid.of(256, 256, 256).periodic();
    private static final int STEPS = 10;

    private Overlap() {}

    private static Domain.Builder builder() {
        return Domain.of(GRID).only(DeviceKind.CPU).set("threads", "1").set("local-copy", "off");
    }

    public static void main(String[] arguments) {
        Domain.Builder builder = builder();
        try (Domain domain = builder().open()) {
            if (domain.ranks() == 1) {
                double seconds = Turns.medians(computation(domain, warmed(domain, false)))[0] / STEPS;
                builder.set("link-latency", Math.round(seconds * 1e6) + "us");
            }
        }
        try (Domain blocking = builder.open();
                Domain overlapping = builder.open()) {
            Heat plain = warmed(blocking, false);
            Heat hiding = warmed(overlapping, true);
            double[] seconds = Turns.medians(
                    computation(blocking, plain),
                    () -> blocking.repeat(STEPS, plain.step()),
                    () -> overlapping.repeat(STEPS, hiding.step()));
            if (blocking.rank() == 0) {
                System.out.printf(
                        Locale.ROOT,
                        "%d ranks, %d subdomains, ms a step: computation %.2f, blocking %.2f, overlapped %.2f; %.0f%% of the exchange is hidden%n",
                        blocking.ranks(),
                        blocking.subdomains(),
                        1e3 * seconds[0] / STEPS,
                        1e3 * seconds[1] / STEPS,
                        1e3 * seconds[2] / STEPS,
                        100 * (seconds[1] - seconds[2]) / (seconds[1] - seconds[0]));
            }
        }
    }

    private static Heat warmed(Domain domain, boolean overlap) {
        Heat heat = new Heat(domain, Boundary.untouched(), overlap);
        domain.forEach(sub -> heat.heatTheMiddle(sub, GRID));
        return heat;
    }

    private static Runnable computation(Domain domain, Heat heat) {
        return () -> domain.repeat(STEPS, domain.step().compute(sub -> heat.diffuse(sub, sub.box())));
    }
}
