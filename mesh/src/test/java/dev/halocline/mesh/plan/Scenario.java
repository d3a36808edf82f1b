package dev.halocline.mesh.plan;

import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.Stencil;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** An exchange to plan, whose subdomains copy locally within runs of {@code perProcess}, or never if that is 0. */
record Scenario(Decomposition split, List<FieldShape> fields, Stencil stencil, int perProcess) {
    static Arbitrary<Scenario> any() {
        Arbitrary<Extent> widths = extents(0, 4);
        Arbitrary<Ghost> ghosts = Arbitraries.oneOf(
                widths.map(both -> new Ghost(both, both)),
                Combinators.combine(widths, widths).as(Ghost::new));
        Arbitrary<FieldShape> shapes = Combinators.combine(Arbitraries.of(1, 2, 3, 4, 6, 8, 12, 16, 32), ghosts)
                .as(FieldShape::new);
        return Combinators.combine(
                        splits(),
                        shapes.list().ofMinSize(1).ofMaxSize(3),
                        Arbitraries.of(Stencil.class),
                        Arbitraries.of(0, 1, 3, 100))
                .as((split, fields, stencil, perProcess) -> new Scenario(
                        split,
                        fields.stream()
                                .map(field -> new FieldShape(
                                        field.elementBytes(), field.ghost().on(split.grid())))
                                .toList(),
                        stencil,
                        perProcess));
    }

    private static Arbitrary<Decomposition> splits() {
        return Combinators.combine(
                        Arbitraries.integers().between(1, 3),
                        extents(1, 9),
                        extents(1, 4),
                        Arbitraries.of(Axis.class).set())
                .as((axes, size, parts, periodic) -> {
                    Grid walls = Grid.of(Arrays.copyOf(new int[] {size.x(), size.y(), size.z()}, axes));
                    Grid grid =
                            walls.periodic(periodic.stream().filter(walls::has).toArray(Axis[]::new));
                    return new Decomposition(
                            grid,
                            Extent.of(
                                    axis -> Math.min(parts.on(axis), grid.size().on(axis))));
                });
    }

    private static Arbitrary<Extent> extents(int least, int most) {
        Arbitrary<Integer> count =
                Arbitraries.of(IntStream.rangeClosed(least, most).boxed().toList());
        return Combinators.combine(count, count, count).as(Extent::new);
    }

    List<SubdomainPlan> plans() {
        Planner planner = new Planner(split, fields, stencil);
        return IntStream.range(0, split.count())
                .mapToObj(own -> planner.plan(own, other -> perProcess > 0 && other / perProcess == own / perProcess))
                .toList();
    }

    /** A subdomain's field. Each byte tells its cell and field, and ghosts that nothing has filled hold 0. */
    byte[] cells(int subdomain, int field, boolean exchanged) {
        Box own = split.box(subdomain);
        Box stored = own.grow(fields.get(field).ghost());
        int width = fields.get(field).elementBytes();
        byte[] bytes = new byte[(int) stored.cells() * width];
        int next = 0;
        for (int z = stored.z0(); z < stored.z1(); z++) {
            for (int y = stored.y0(); y < stored.y1(); y++) {
                for (int x = stored.x0(); x < stored.x1(); x++) {
                    int crossed = outside(x, own.x0(), own.x1())
                            + outside(y, own.y0(), own.y1())
                            + outside(z, own.z0(), own.z1());
                    int[] at = {wrap(x, Axis.X), wrap(y, Axis.Y), wrap(z, Axis.Z)};
                    boolean reached = exchanged && Arrays.stream(at).allMatch(each -> each >= 0);
                    boolean filled = crossed == 0 || (reached && (crossed == 1 || stencil == Stencil.BOX));
                    for (int b = 0; b < width; b++) {
                        bytes[next++] = (byte)
                                (filled ? 1 + (at[0] + 11 * at[1] + 103 * at[2] + 37 * b + 59 * field) % 251 : 0);
                    }
                }
            }
        }
        return bytes;
    }

    private int wrap(int at, Axis axis) {
        int size = split.grid().size().on(axis);
        return split.grid().isPeriodic(axis) || outside(at, 0, size) == 0 ? Math.floorMod(at, size) : -1;
    }

    private static int outside(int at, int from, int to) {
        return at < from || at >= to ? 1 : 0;
    }
}
