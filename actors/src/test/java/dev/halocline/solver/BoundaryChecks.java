package dev.halocline.solver;

import static dev.halocline.ElementType.FLOAT64;
import static dev.halocline.ElementType.INT32;
import static dev.halocline.ElementType.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.Boundary;
import dev.halocline.Domain;
import dev.halocline.Field;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Face;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.Stencil;
import dev.halocline.testing.Points;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

final class BoundaryChecks {
    private static final double UNTOUCHED = 1000;

    private enum Kind {
        UNTOUCHED,
        CONSTANT,
        EDGE,
        REFLECT,
        SYMMETRIC,
        ANTISYMMETRIC;

        Boundary boundary(Axis axis) {
            return switch (this) {
                case UNTOUCHED -> Boundary.untouched();
                case CONSTANT -> Boundary.constant(constant(axis));
                case EDGE -> Boundary.edge();
                case REFLECT -> Boundary.reflect();
                case SYMMETRIC -> Boundary.symmetric();
                case ANTISYMMETRIC -> Boundary.antisymmetric();
            };
        }
    }

    private BoundaryChecks() {}

    private static double constant(Axis axis) {
        return 500 + Axis.ALL.indexOf(axis);
    }

    static void ghostsArePaddedAxisByAxis(Setting setting, long seed) {
        Random random = new Random(seed);
        try (Domain domain = setting.openAny(random, true)) {
            Grid grid = domain.grid();
            Extent widths = Setting.anyGhost(random).low();
            Field u = domain.field("u", Setting.TYPES.get(random.nextInt(4)), new Ghost(widths, widths));
            Points values = Points.random(seed);
            Points expected = values;
            for (Axis axis : Axis.ALL) {
                Kind kind = Kind.values()[random.nextInt(Kind.values().length)];
                if (grid.has(axis) && !grid.isPeriodic(axis)) {
                    domain.boundary(
                            u,
                            kind.boundary(axis),
                            Arrays.stream(Face.values())
                                    .filter(face -> face.axis() == axis)
                                    .toArray(Face[]::new));
                }
                expected = padded(expected, grid, axis, kind);
            }
            Points whole = expected;
            domain.repeat(
                    2,
                    domain.step()
                            .compute(sub -> values.write(sub, u, UNTOUCHED))
                            .exchange(domain.exchange(u))
                            .compute(sub -> whole.assertHeld(sub, u, sub.view(u).box())));
        }
    }

    /** Walks to a ghost's source one mirror at a time. */
    private static Points padded(Points inner, Grid grid, Axis axis, Kind kind) {
        int size = grid.size().on(axis);
        return (x, y, z) -> {
            int[] cell = {x, y, z};
            int along = Axis.ALL.indexOf(axis);
            int at = grid.isPeriodic(axis) ? Math.floorMod(cell[along], size) : cell[along];
            int sign = 1;
            while (at < 0 || at >= size) {
                switch (kind) {
                    case UNTOUCHED -> {
                        return UNTOUCHED;
                    }
                    case CONSTANT -> {
                        return constant(axis);
                    }
                    case EDGE -> at = Math.clamp(at, 0, size - 1);
                    case REFLECT -> at = size == 1 ? 0 : at < 0 ? -at : 2 * size - 2 - at;
                    case SYMMETRIC, ANTISYMMETRIC -> at = at < 0 ? -1 - at : 2 * size - 1 - at;
                }
                sign = kind == Kind.ANTISYMMETRIC ? -sign : 1;
            }
            cell[along] = at;
            return sign * inner.at(cell[0], cell[1], cell[2]);
        };
    }

    static void eachFaceHasItsOwnBoundaryAndStaggeredPointsLieOnTheWall(Setting setting) {
        try (Domain domain = setting.open(Grid.of(3), 3)) {
            Field cells = domain.field("cells", FLOAT64, Ghost.of(2));
            Field faces = domain.field("faces", INT32, Ghost.of(2), Axis.X);
            domain.boundary(cells, Boundary.antisymmetric(), Face.X_LOW);
            domain.boundary(
                    cells,
                    Boundary.custom((sub, face, ghosts) -> {
                        assertThat(face).isEqualTo(Face.X_HIGH);
                        Points before = Points.read(sub, cells);
                        Points after = (x, y, z) ->
                                ghosts.contains(x, y, z) ? 10 * before.at(2, 0, 0) + x : before.at(x, y, z);
                        after.write(sub, cells);
                    }),
                    Face.X_HIGH);
            domain.boundary(faces, Boundary.antisymmetric(), Face.X_LOW);
            domain.boundary(faces, Boundary.reflect(), Face.X_HIGH);
            Points numbers = (x, _, _) -> x + 1;
            domain.forEach(sub -> List.of(cells, faces).forEach(field -> numbers.write(sub, field, UNTOUCHED)));
            domain.run(domain.exchange(cells, faces));
            domain.forEach(sub -> {
                line(-2, -1, 1, 2, 3, 33, 34)
                        .assertHeld(sub, cells, sub.view(cells).box());
                line(-3, -2, 1, 2, 3, 4, 3, 2)
                        .assertHeld(sub, faces, sub.view(faces).box());
            });
        }
    }

    private static Points line(int... fromMinusTwo) {
        return (x, _, _) -> fromMinusTwo[x + 2];
    }

    static void anExchangeOfFewerLayersLeavesTheOuterOnes(Setting setting) {
        try (Domain domain = setting.open(Grid.of(9, 4).periodic(Axis.X), 3, 1)) {
            Field u = domain.field("u", INT64, Ghost.of(3));
            domain.boundary(u, Boundary.edge());
            Ghost layers = new Ghost(new Extent(1, 2, 0), new Extent(2, 0, 0));
            Points values = Points.random(1);
            domain.forEach(sub -> values.write(sub, u, UNTOUCHED));
            domain.run(domain.exchange(Stencil.BOX, layers, u));
            domain.forEach(sub -> {
                Points expected = (x, y, z) -> sub.box().grow(layers).contains(x, y, z)
                        ? values.at(Math.floorMod(x, 9), Math.max(y, 0), z)
                        : UNTOUCHED;
                expected.assertHeld(sub, u, sub.view(u).box());
            });
        }
    }
}
