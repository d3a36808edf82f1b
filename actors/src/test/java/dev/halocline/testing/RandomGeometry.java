package dev.halocline.testing;

import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.Stencil;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws geometries from a seed, so that every process and every run gets the same ones. */
public final class RandomGeometry {
    private RandomGeometry() {}

    public static Geometry of(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int axes = random.nextInt(1, 4);
        Grid grid = Grid.of(random.ints(axes, 1, 1 + 36 / axes).toArray())
                .periodic(Axis.ALL.stream()
                        .limit(axes)
                        .filter(_ -> random.nextInt(3) > 0)
                        .toArray(Axis[]::new));
        Extent parts =
                Extent.of(axis -> random.nextInt(1, 1 + Math.min(grid.size().on(axis), 9 / axes)));
        List<Geometry.Shape> fields = Stream.generate(() -> new Geometry.Shape(elementBytes(random), ghost(random)))
                .limit(random.nextInt(1, 5))
                .toList();
        return new Geometry(grid, parts, random.nextBoolean() ? Stencil.BOX : Stencil.STAR, fields, 0, Map.of());
    }

    /** Whether some ghost has an owner. The mock link refuses a fault on an exchange without one. */
    public static boolean movesCells(Geometry geometry) {
        return Axis.ALL.stream()
                .filter(axis ->
                        geometry.grid().isPeriodic(axis) || geometry.parts().on(axis) > 1)
                .flatMapToInt(axis -> geometry.fields().stream()
                        .map(Geometry.Shape::ghost)
                        .flatMapToInt(ghost ->
                                IntStream.of(ghost.low().on(axis), ghost.high().on(axis))))
                .anyMatch(width -> width > 0);
    }

    private static int elementBytes(SplittableRandom random) {
        int bytes = random.nextInt(1, 18);
        return bytes == 17 ? 32 : bytes;
    }

    private static Ghost ghost(SplittableRandom random) {
        Extent low = Extent.of(_ -> random.nextInt(5));
        return new Ghost(low, random.nextBoolean() ? low : Extent.of(_ -> random.nextInt(5)));
    }
}
