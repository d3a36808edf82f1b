package dev.halocline.mesh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class ValuesTest {
    private static void assertRefused(ThrowingCallable call, String words) {
        assertThatThrownBy(call).isInstanceOf(RefusedException.class).hasMessageContaining(words);
    }

    @Test
    void gridHasOneCellOnTheAxesThatItLacks() {
        Grid grid = Grid.of(24, 10);
        assertThat(grid.box()).isEqualTo(new Box(0, 0, 0, 24, 10, 1));
        assertThat(Axis.ALL).filteredOn(grid::has).containsExactly(Axis.X, Axis.Y);
        assertThat(grid).hasToString("24x10").isNotEqualTo(Grid.of(24, 10, 1));
    }

    @Test
    void gridIsPeriodicOnlyWhereItIsToldToBe() {
        assertThat(Grid.of(4, 4).periodicAxes()).isEmpty();
        assertThat(Grid.of(4, 4).periodic().periodicAxes()).containsExactly(Axis.X, Axis.Y);
        assertThat(Grid.of(4, 4, 4).periodic().periodic(Axis.Z, Axis.X).periodicAxes())
                .containsExactly(Axis.X, Axis.Z);
    }

    @Test
    void gridKeepsItsOwnCopyOfThePeriodicAxes() {
        Set<Axis> axes = new HashSet<>(Set.of(Axis.X));
        Grid grid = new Grid(1, new Extent(4, 1, 1), axes);
        axes.clear();
        assertThat(grid.isPeriodic(Axis.X)).isTrue();
    }

    @Test
    void impossibleGridsAreRefused() {
        assertRefused(() -> Grid.of(), "0 axes");
        assertRefused(() -> Grid.of(2, 2, 2, 2), "4 axes");
        assertRefused(() -> Grid.of(5, 0, 5), "0 cells in y");
        assertRefused(() -> Grid.of(-3), "negative");
        assertRefused(() -> Grid.of(2_000_000_001), "2000000001 cells in x");
        assertRefused(() -> Grid.of(2_000_000_000, 2_000_000_000, 2_000_000_000), "10^16");
        assertRefused(() -> Grid.of(4, 4).periodic(Axis.Z), "no z axis");
    }

    @Test
    void boxHoldsItsLowerBoundsAndNotItsUpperOnes() {
        Box box = new Box(-1, 2, 3, 1, 5, 7);
        assertThat(box.size()).isEqualTo(new Extent(2, 3, 4));
        assertThat(List.of(box.contains(-1, 2, 3), box.contains(0, 4, 6))).containsOnly(true);
        assertThat(List.of(box.contains(-2, 2, 3), box.contains(-1, 1, 3), box.contains(-1, 2, 2)))
                .containsOnly(false);
        assertThat(List.of(box.contains(1, 4, 6), box.contains(0, 5, 6), box.contains(0, 4, 7)))
                .containsOnly(false);
    }

    @Test
    void boxMayBeEmptyOrHugeButNotInsideOut() {
        assertThat(new Box(3, 0, 0, 3, 9, 9).cells()).isZero();
        assertThat(new Box(0, 0, 0, 100_000, 100_000, 100_000).cells()).isEqualTo(1_000_000_000_000_000L);
        assertRefused(() -> new Box(0, 2, 0, 1, 1, 1), "ends before it starts");
    }

    @Test
    void boxGrowsByEachSidesOwnWidth() {
        Ghost ghost = new Ghost(new Extent(1, 2, 3), new Extent(4, 5, 6));
        assertThat(new Box(0, 10, 20, 5, 15, 25).grow(ghost)).isEqualTo(new Box(-1, 8, 17, 9, 20, 31));
    }

    @Test
    void ghostHasNoLayersOnTheAxesThatAGridLacks() {
        assertThat(Ghost.of(2).on(Grid.of(8))).isEqualTo(Ghost.of(2, 0, 0));
        assertThat(Ghost.of(2).on(Grid.of(8, 8, 1))).isEqualTo(Ghost.of(2, 2, 2));
    }

    @Test
    void impossibleGhostsAreRefused() {
        assertRefused(() -> Ghost.of(1, -1, 1), "1x-1x1");
        assertRefused(() -> new Ghost(new Extent(0, 0, 0), new Extent(0, 0, 1_000_001)), "1000001 ghost layers in z");
    }
}
