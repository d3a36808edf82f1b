package dev.halocline.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.halocline.mesh.plan.BoxCopy;
import dev.halocline.mesh.plan.CopyTable;
import dev.halocline.mesh.plan.CopyTable.Side;
import dev.halocline.mesh.plan.Region;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TilesTest {
    private static List<BoxCopy> tiles(BoxCopy copy, long maxBytes, int maxRows) {
        return Tiles.of(new CopyTable(List.of(copy), Side.SOURCE), _ -> maxBytes, maxRows);
    }

    @Property(seed = "1", tries = 300)
    void tilesMoveEachByteOnceAndKeepWithinTheirLimits(
            @ForAll @IntRange(max = 30) int rowBytes,
            @ForAll @IntRange(max = 9) int rows,
            @ForAll @IntRange(max = 9) int planes,
            @ForAll @IntRange(min = 1, max = 300) int maxBytes,
            @ForAll @IntRange(min = 1, max = 40) int maxRows) {
        BoxCopy copy = new BoxCopy(5, new Region(1, 7, 33, 400), new Region(2, 3, 41, 500), rowBytes, rows, planes);

        List<BoxCopy> tiles = tiles(copy, maxBytes, maxRows);

        assertThat(moves(tiles)).isEqualTo(moves(List.of(copy)));
        assertThat(tiles)
                .allMatch(
                        tile -> tile.bytes() > 0 && tile.bytes() <= maxBytes && tile.rows() * tile.planes() <= maxRows)
                .allMatch(tile -> tile.message() == 5
                        && tile.source().slot() == 1
                        && tile.target().slot() == 2);
    }

    /** Each byte's source and target offset, as one number. */
    private static List<Long> moves(List<BoxCopy> copies) {
        List<Long> moves = new ArrayList<>();
        for (BoxCopy copy : copies) {
            for (int plane = 0; plane < copy.planes(); plane++) {
                for (int row = 0; row < copy.rows(); row++) {
                    for (long at = 0; at < copy.rowBytes(); at++) {
                        moves.add(1_000_000 * (at + start(copy.source(), row, plane))
                                + at
                                + start(copy.target(), row, plane));
                    }
                }
            }
        }
        Collections.sort(moves);
        return moves;
    }

    private static long start(Region region, int row, int plane) {
        return region.offset() + row * region.rowStride() + plane * region.planeStride();
    }

    @Test
    void rowBeyondTwoGibibytesIsCut() {
        assertThat(tiles(BoxCopy.contiguous(0, 0, 1, (6L << 30) + 3), 3L << 30, 1))
                .extracting(tile -> tile.target().offset(), BoxCopy::bytes)
                .containsExactly(tuple(0L, 3L << 30), tuple(3L << 30, 3L << 30), tuple(6L << 30, 3L));
    }

    @Test
    void faceBeyondTwoGibibytesIsCut() {
        Region dense = new Region(0, 0, 240_000, 7_200_000_000L);
        List<BoxCopy> tiles = tiles(new BoxCopy(0, dense, dense, 240_000, 30_000, 2), Long.MAX_VALUE, 250);

        assertThat(tiles).extracting(BoxCopy::bytes).containsOnly(60_000_000L);
        assertThat(tiles)
                .extracting(tile -> tile.source().offset())
                .isEqualTo(
                        LongStream.range(0, 240).mapToObj(i -> i * 60_000_000).toList());
    }

    @Test
    void tilesFollowTheScatteredSideThroughMemory() {
        List<BoxCopy> copies = List.of(
                new BoxCopy(0, new Region(0, 0, 8, 0), new Region(1, 90, 100, 0), 8, 2, 1),
                new BoxCopy(1, new Region(0, 16, 8, 0), new Region(1, 0, 100, 0), 8, 2, 1));

        assertThat(Tiles.of(new CopyTable(copies, Side.TARGET), _ -> 8, 1))
                .extracting(BoxCopy::message)
                .containsExactly(1, 0, 1, 0);
        assertThat(Tiles.of(new CopyTable(copies, Side.SOURCE), _ -> 8, 1))
                .extracting(BoxCopy::message)
                .containsExactly(0, 0, 1, 1);
    }

    @ParameterizedTest
    @CsvSource({
        "64, 0, 64, 640, 2, 2, 16",
        "24, 0, 64, 640, 2, 2, 8",
        "64, 4, 64, 640, 2, 2, 4",
        "64, 0, 66, 640, 2, 2, 2",
        "64, 0, 64, 641, 2, 2, 1",
        "64, 0, 65, 640, 1, 2, 16",
        "64, 0, 64, 641, 2, 1, 16"
    })
    void unitDividesEveryLengthThatACopyUses(
            long rowBytes, long offset, long rowStride, long planeStride, int rows, int planes, int unit) {
        Region aligned = new Region(0, 0, 128, 1280);
        Region other = new Region(1, offset, rowStride, planeStride);
        assertThat(Tiles.unit(new BoxCopy(0, aligned, other, rowBytes, rows, planes)))
                .isEqualTo(unit);
        assertThat(Tiles.unit(new BoxCopy(0, other, aligned, rowBytes, rows, planes)))
                .isEqualTo(unit);
    }
}
