package dev.halocline.solver;

import static dev.halocline.ElementType.FLOAT64;
import static dev.halocline.ElementType.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.Combine;
import dev.halocline.Domain;
import dev.halocline.Field;
import dev.halocline.Reduction;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.Stencil;
import dev.halocline.testing.Points;
import java.util.List;

final class StaggeredChecks {
    private static final double STALE = 1000;

    private StaggeredChecks() {}

    /** The velocity is the curl of a potential on the edges, and each subdomain computes only the points that it owns. */
    static void aCurlHasNoDivergenceAcrossSubdomainsAndSeams(Setting setting) {
        try (Domain domain = setting.open(Grid.of(7, 6, 5).periodic(Axis.X, Axis.Z), 3, 2, 2)) {
            Field ax = domain.field("ax", FLOAT64, Ghost.of(0), Axis.Y, Axis.Z);
            Field ay = domain.field("ay", FLOAT64, Ghost.of(0), Axis.X, Axis.Z);
            Field az = domain.field("az", FLOAT64, Ghost.of(0), Axis.X, Axis.Y);
            Field u = domain.field("u", FLOAT64, Ghost.of(0), Axis.X);
            Field v = domain.field("v", FLOAT64, Ghost.of(0), Axis.Y);
            Field w = domain.field("w", FLOAT64, Ghost.of(0), Axis.Z);
            Reduction divergence = domain.reduction(Combine.MAX);
            Reduction speed = domain.reduction(Combine.MAX);
            domain.repeat(
                    3,
                    domain.step()
                            .compute(sub -> {
                                for (Field edge : List.of(ax, ay, az)) {
                                    Points whole = Points.random(
                                            sub.step() + edge.name().hashCode());
                                    Points potential = (x, y, z) -> Math.sin(whole.at(x, y, z));
                                    potential.write(sub, edge, STALE);
                                }
                            })
                            .exchange(domain.exchange(ax, ay, az))
                            .compute(sub -> {
                                Points a = Points.read(sub, ax);
                                Points b = Points.read(sub, ay);
                                Points c = Points.read(sub, az);
                                Points curlX = (x, y, z) ->
                                        c.at(x, y + 1, z) - c.at(x, y, z) - b.at(x, y, z + 1) + b.at(x, y, z);
                                Points curlY = (x, y, z) ->
                                        a.at(x, y, z + 1) - a.at(x, y, z) - c.at(x + 1, y, z) + c.at(x, y, z);
                                Points curlZ = (x, y, z) ->
                                        b.at(x + 1, y, z) - b.at(x, y, z) - a.at(x, y + 1, z) + a.at(x, y, z);
                                curlX.write(sub, u, STALE);
                                curlY.write(sub, v, STALE);
                                curlZ.write(sub, w, STALE);
                            })
                            .exchange(domain.exchange(Stencil.STAR, u, v, w))
                            .compute(sub -> {
                                Points a = Points.read(sub, u);
                                Points b = Points.read(sub, v);
                                Points c = Points.read(sub, w);
                                Points.visit(sub.box(), (x, y, z) -> {
                                    sub.contribute(
                                            divergence,
                                            Math.abs(a.at(x + 1, y, z)
                                                    - a.at(x, y, z)
                                                    + b.at(x, y + 1, z)
                                                    - b.at(x, y, z)
                                                    + c.at(x, y, z + 1)
                                                    - c.at(x, y, z)));
                                    sub.contribute(speed, a.at(x + 1, y, z));
                                });
                            })
                            .reduce(divergence, speed));
            assertThat(speed.value()).isBetween(1.0, 4.0);
            assertThat(divergence.value()).isLessThan(1e-14);
        }
    }

    static void eachNodeHasOneOwnerWhoseValueAllHold(Setting setting) {
        try (Domain domain = setting.open(Grid.of(5, 4).periodic(Axis.X), 3, 2)) {
            Field nodes = domain.field("nodes", INT32, Ghost.of(0), Axis.X, Axis.Y);
            Reduction owned = domain.reduction(Combine.SUM);
            Points values = Points.random(2);
            Points wrapped = (x, y, z) -> values.at(x % 5, y, z);
            domain.repeat(
                    1,
                    domain.step()
                            .compute(sub -> values.write(sub, nodes, STALE))
                            .exchange(domain.exchange(nodes))
                            .compute(sub -> {
                                assertThat(sub.view(nodes).box())
                                        .isEqualTo(sub.box().grow(new Ghost(new Extent(0, 0, 0), new Extent(1, 1, 0))));
                                wrapped.assertHeld(sub, nodes, sub.view(nodes).box());
                                sub.contribute(owned, (double) sub.box(nodes).cells());
                            })
                            .reduce(owned));
            assertThat(owned.value()).isEqualTo(5 * 5);
        }
    }
}
