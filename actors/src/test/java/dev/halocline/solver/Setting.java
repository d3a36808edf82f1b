package dev.halocline.solver;

import static dev.halocline.ElementType.FLOAT32;
import static dev.halocline.ElementType.FLOAT64;
import static dev.halocline.ElementType.INT32;
import static dev.halocline.ElementType.INT64;

import dev.halocline.Domain;
import dev.halocline.ElementType;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;

/** Where a check runs. Checks assert inside callbacks or on reductions, so they also hold on several ranks. */
record Setting(UnaryOperator<Domain.Builder> choices, int ranks) {
    static final List<ElementType> TYPES = List.of(FLOAT64, FLOAT32, INT64, INT32);

    Domain open(Grid grid, int... parts) {
        return choices.apply(Domain.of(grid).divide(parts)).open();
    }

    /** A small grid with some periodic axes, in at least one part for each rank. */
    Domain openAny(Random random, boolean needsWall) {
        while (true) {
            int[] size = random.ints(1 + random.nextInt(3), 1, 7).toArray();
            int[] parts = Arrays.stream(size)
                    .map(cells -> 1 + random.nextInt(Math.min(3, cells)))
                    .toArray();
            Axis[] periodic = Axis.ALL.stream()
                    .limit(size.length)
                    .filter(_ -> random.nextInt(3) == 0)
                    .toArray(Axis[]::new);
            if (Arrays.stream(parts).reduce(1, Math::multiplyExact) >= ranks
                    && !(needsWall && periodic.length == size.length)) {
                return open(Grid.of(size).periodic(periodic), parts);
            }
        }
    }

    /** Often wider than a subdomain, and sometimes than the grid. */
    static Ghost anyGhost(Random random) {
        return new Ghost(Extent.of(_ -> random.nextInt(5)), Extent.of(_ -> random.nextInt(5)));
    }
}
