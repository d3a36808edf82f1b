package dev.halocline;

import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.Stencil;
import dev.halocline.testing.Geometry;
import dev.halocline.testing.HardGeometry;
import dev.halocline.testing.Mode;
import dev.halocline.testing.RandomGeometry;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class RandomGeometryTest {
    private static Stream<Arguments> seeds(int count, Mode... modes) {
        return Stream.of(modes)
                .flatMap(mode -> IntStream.range(0, count)
                        .map(i -> 1000 * List.of(Mode.values()).indexOf(mode) + count * 10 + i)
                        .mapToObj(seed -> Arguments.of(mode, seed)));
    }

    static Stream<Arguments> plain() {
        return seeds(40, Mode.values());
    }

    static Stream<Arguments> reordered() {
        return seeds(25, Mode.CPU_BUFFERED, Mode.CUDA_BUFFERED)
                .filter(each -> RandomGeometry.movesCells(RandomGeometry.of((int) each.get()[1])));
    }

    @ParameterizedTest
    @MethodSource("plain")
    void anyGeometryIsExchangedOnAnyNumberOfThreads(Mode mode, int seed) {
        RandomGeometry.of(seed).check(builder -> mode.apply(builder).set("threads", threads(seed)));
    }

    @ParameterizedTest
    @MethodSource("reordered")
    void orderOfArrivalChangesNothing(Mode mode, int seed) {
        RandomGeometry.of(seed)
                .check(builder -> mode.apply(builder)
                        .set("threads", threads(seed))
                        .set("inject", "reorder")
                        .set("seed", Integer.toString(seed)));
    }

    @ParameterizedTest
    @EnumSource
    void elementsOfEverySizeShareOneExchange(Mode mode) {
        List<Geometry.Shape> fields = IntStream.concat(IntStream.rangeClosed(1, 16), IntStream.of(32))
                .mapToObj(bytes -> new Geometry.Shape(bytes, Ghost.of(1 + bytes % 2)))
                .toList();
        new Geometry(Grid.of(7, 9, 8).periodic(), new Extent(3, 3, 3), Stencil.BOX, fields, 0, Map.of())
                .check(mode::apply);
    }

    @ParameterizedTest
    @EnumSource
    void facesOfManyTilesAreExchanged(Mode mode) {
        Geometry.of(Grid.of(70, 75, 40).periodic(), new Extent(1, 2, 1), Ghost.of(2, 1, 3))
                .check(mode::apply);
    }

    @ParameterizedTest
    @EnumSource(names = {"CPU_BUFFERED", "CUDA_BUFFERED"})
    void slowLinkChangesNothing(Mode mode) {
        HardGeometry.UNEVEN_PARTS_AND_WIDTHS
                .geometry()
                .check(builder -> mode.apply(builder).set("link-latency", "1ms").set("link-bandwidth", "10MB/s"));
    }

    private static String threads(int seed) {
        return Integer.toString(1 + seed % 4);
    }
}
