package dev.halocline.mesh.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Grid;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
    private static Decomposition cubes(int x, int y, int z) {
        return new Decomposition(Grid.of(8 * x, 8 * y, 8 * z), new Extent(x, y, z));
    }

    @ParameterizedTest
    @CsvSource({"4,4,4,8,2x2x2", "4,4,4,2,4x4x2", "6,6,1,9,2x2x1", "8,2,2,4,2x2x2", "6,4,1,6,2x2x1", "3,2,1,6,1x1x1"})
    void eachRankGetsACompactBoxWhereTheNumbersAllow(int x, int y, int z, int ranks, String box) {
        Decomposition decomposition = cubes(x, y, z);
        Placement placement = new Placement(decomposition, ranks);
        for (int rank = 0; rank < ranks; rank++) {
            List<Extent> positions = placement.subdomainsOf(rank).stream()
                    .map(decomposition::position)
                    .toList();
            Extent spanned = Extent.of(axis -> span(positions, axis));
            assertThat(spanned).hasToString(box);
            assertThat(positions).hasSize((int) spanned.product());
        }
    }

    private static int span(List<Extent> positions, Axis axis) {
        var at = positions.stream().mapToInt(position -> position.on(axis)).summaryStatistics();
        return at.getMax() - at.getMin() + 1;
    }

    @Property(seed = "3", tries = 300)
    void sharesDifferByAtMostOne(
            @ForAll @IntRange(min = 1, max = 7) int x,
            @ForAll @IntRange(min = 1, max = 7) int y,
            @ForAll @IntRange(min = 1, max = 7) int z,
            @ForAll @IntRange(min = 1, max = 40) int wanted) {
        int ranks = Math.min(wanted, x * y * z);
        Placement placement = new Placement(cubes(x, y, z), ranks);
        var shares = IntStream.range(0, ranks)
                .map(rank -> placement.subdomainsOf(rank).size())
                .summaryStatistics();
        assertThat(shares.getSum()).isEqualTo((long) x * y * z);
        assertThat(shares.getMin()).isPositive().isGreaterThanOrEqualTo(shares.getMax() - 1);
    }
}
