package dev.halocline.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.halocline.Domain;
import dev.halocline.gpu.testing.TestGpu;
import dev.halocline.mesh.Grid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeltTest {
    private static final Grid SMALL = Grid.of(5, 4, 3).periodic();
    private static final int STEPS = 200;

    private record Outcome(Melt.Thermo first, Melt.Thermo last, long migrated) {}

    private static Outcome melt(Domain.Builder builder, int steps) {
        try (Domain domain = builder.open()) {
            Melt melt = new Melt(domain);
            Melt.Thermo first = melt.measure();
            domain.repeat(steps, melt.step());
            Melt.Thermo last = melt.measure();
            List<Integer> ids = Collections.synchronizedList(new ArrayList<>());
            domain.forEach(sub -> ids.addAll(IntStream.of(melt.ids(sub)).boxed().toList()));
            assertThat(ids.stream()
                            .sorted()
                            .toList()
                            .equals(IntStream.range(
                                            0, 4 * (int) domain.grid().size().product())
                                    .boxed()
                                    .toList()))
                    .as("each atom is there once")
                    .isTrue();
            return new Outcome(first, last, melt.migrated());
        }
    }

    private static Domain.Builder on(String device, Grid grid, int subdomains) {
        TestGpu.requireFor(device);
        return Domain.of(grid).set("device", device).subdomains(subdomains);
    }

    private static void assertAgree(Outcome one, Outcome other) {
        assertThat(one.last().pairEnergy()).isCloseTo(other.last().pairEnergy(), within(1e-8));
        assertThat(one.last().totalEnergy()).isCloseTo(other.last().totalEnergy(), within(1e-8));
        assertThat(one.last().pressure()).isCloseTo(other.last().pressure(), within(1e-8));
    }

    /** The figures are those of LAMMPS, whose last ones vary with its seed. */
    @ParameterizedTest
    @ValueSource(strings = {"cpu", "cuda"})
    void theStandardMeltGivesThePublishedFigures(String device) {
        Grid grid = Grid.of(20, 20, 20).periodic();
        Outcome outcome = melt(on(device, grid, 8), 100);
        assertThat(outcome.first().temperature()).isCloseTo(1.44, within(1e-10));
        assertThat(outcome.first().pairEnergy()).isCloseTo(-6.7733681, within(5e-8));
        assertThat(outcome.first().totalEnergy()).isCloseTo(-4.6134356, within(5e-8));
        assertThat(outcome.first().pressure()).isCloseTo(-5.0197073, within(5e-8));
        assertThat(outcome.last().temperature()).isCloseTo(0.757, within(0.015));
        assertThat(outcome.last().totalEnergy()).isCloseTo(-4.622, within(0.003));
        assertThat(outcome.last().atoms()).isEqualTo(32_000);
        assertThat(outcome.migrated()).isPositive();
        if (device.equals("cuda")) {
            assertAgree(outcome, melt(on("cuda", grid, 1), 100));
            assertAgree(outcome, melt(on("cpu", grid, 8), 100));
        }
    }

    /** With 60 subdomains each is narrower than the cutoff, and one cell is a box that is. */
    @ParameterizedTest
    @ValueSource(strings = {"cpu", "cuda"})
    void everySplitGivesTheSameEnergies(String device) {
        Outcome whole = melt(on(device, SMALL, 1), STEPS);
        assertThat(whole.migrated()).isZero();
        for (int subdomains : List.of(8, 60)) {
            Outcome split = melt(on(device, SMALL, subdomains), STEPS);
            assertAgree(split, whole);
            assertThat(split.migrated()).isPositive();
        }
        assertThat(melt(on(device, Grid.of(1, 1, 1).periodic(), 1), 10).first().pairEnergy())
                .isCloseTo(-6.7733681, within(5e-8));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "cuda"})
    void noBitDependsOnTiming(String device) {
        assertThat(melt(on(device, SMALL, 8).set("inject", "reorder").set("threads", "3"), STEPS))
                .isEqualTo(melt(on(device, SMALL, 8).set("threads", "1"), STEPS));
    }

    @Test
    void checkedInPtxIsCurrent() throws Exception {
        dev.halocline.gpu.testing.Ptx.assertCurrent(Melt.class, "melt");
    }
}
