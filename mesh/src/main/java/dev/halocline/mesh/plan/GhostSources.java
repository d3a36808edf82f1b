package dev.halocline.mesh.plan;

import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.RefusedException;
import dev.halocline.mesh.Stencil;
import dev.halocline.mesh.plan.AxisSources.Role;
import dev.halocline.mesh.plan.AxisSources.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Finds where each subdomain's ghosts come from. Boxes intersect axis by axis, so the answer is the product of the
 * three axes' answers, whatever the widths, the split and the periodicity.
 */
final class GhostSources {
    /** Bounds the tables, which grow with the cube of ghost width over subdomain size. */
    private static final int MAX_BOXES = 250_000;

    /** Cells of one owner, and the ghosts that they fill. */
    record Patch(Box source, Box target) {}

    private final Decomposition decomposition;
    private final Stencil stencil;
    private final AxisSources x;
    private final AxisSources y;
    private final AxisSources z;

    GhostSources(Decomposition decomposition, FieldShape field, Stencil stencil) {
        this.decomposition = decomposition;
        this.stencil = stencil;
        x = along(Axis.X, decomposition, field);
        y = along(Axis.Y, decomposition, field);
        z = along(Axis.Z, decomposition, field);
        Extent parts = decomposition.parts();
        long boxes = new Extent(x.spanCount(parts.x() / 2), y.spanCount(parts.y() / 2), z.spanCount(parts.z() / 2))
                .product();
        if (boxes > MAX_BOXES) {
            throw new RefusedException(
                    "A ghost width of %s reaches %d subdomains or periodic images of them, and the limit is %d. Use narrower ghosts or larger subdomains."
                            .formatted(field.layers(), boxes, MAX_BOXES));
        }
    }

    private static AxisSources along(Axis axis, Decomposition decomposition, FieldShape field) {
        return new AxisSources(
                decomposition.cuts(axis),
                decomposition.grid().isPeriodic(axis),
                field.layers().low().on(axis),
                field.layers().high().on(axis),
                field.staggered().contains(axis));
    }

    /** Names every subdomain that may share cells with this one, in either direction. */
    void forEachWithinReach(int subdomain, IntConsumer action) {
        Extent at = decomposition.position(subdomain);
        List<Integer> alongX = x.withinReach(at.x());
        List<Integer> alongY = y.withinReach(at.y());
        for (int k : z.withinReach(at.z())) {
            for (int j : alongY) {
                for (int i : alongX) {
                    action.accept(decomposition.subdomainAt(i, j, k));
                }
            }
        }
    }

    /** The ghosts of {@code receiver} that {@code owner} fills, in an order on which both agree. */
    List<Patch> patches(int owner, int receiver) {
        Extent from = decomposition.position(owner);
        Extent to = decomposition.position(receiver);
        List<Span> alongX = x.spans(to.x(), from.x());
        List<Span> alongY = y.spans(to.y(), from.y());
        List<Patch> patches = new ArrayList<>();
        for (Span k : z.spans(to.z(), from.z())) {
            for (Span j : alongY) {
                for (Span i : alongX) {
                    if (count(Role.OWN, i, j, k) < 3 && (stencil == Stencil.BOX || count(Role.GHOST, i, j, k) <= 1)) {
                        patches.add(new Patch(
                                box(i.source(), j.source(), k.source(), i, j, k),
                                box(i.target(), j.target(), k.target(), i, j, k)));
                    }
                }
            }
        }
        return patches;
    }

    private static int count(Role role, Span i, Span j, Span k) {
        return (i.role() == role ? 1 : 0) + (j.role() == role ? 1 : 0) + (k.role() == role ? 1 : 0);
    }

    private static Box box(int x0, int y0, int z0, Span i, Span j, Span k) {
        return new Box(x0, y0, z0, x0 + i.length(), y0 + j.length(), z0 + k.length());
    }
}
