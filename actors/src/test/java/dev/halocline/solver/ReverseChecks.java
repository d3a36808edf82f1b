package dev.halocline.solver;

import static dev.halocline.ElementType.FLOAT64;
import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.Combine;
import dev.halocline.Domain;
import dev.halocline.ElementType;
import dev.halocline.Exchange;
import dev.halocline.Field;
import dev.halocline.Reduction;
import dev.halocline.Subdomain;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.Stencil;
import dev.halocline.testing.Points;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;

final class ReverseChecks {
    private ReverseChecks() {}

    /** With E the exchange and R its reverse, Eu . v over all that is stored equals u . Rv over the owners. */
    static void theReverseSumIsTheAdjointOfTheExchange(Setting setting, long seed) {
        Random random = new Random(seed);
        try (Domain domain = setting.openAny(random, false)) {
            ElementType type = Setting.TYPES.get(random.nextInt(4));
            Ghost ghost = Setting.anyGhost(random);
            Stencil stencil = random.nextBoolean() ? Stencil.BOX : Stencil.STAR;
            Axis[] staggered = Axis.ALL.stream()
                    .filter(axis -> domain.grid().has(axis) && random.nextInt(4) == 0)
                    .toArray(Axis[]::new);
            Field u = domain.field("u", type, ghost, staggered);
            Field v = domain.field("v", type, ghost, staggered);
            Reduction forward = domain.reduction(Combine.SUM);
            Reduction backward = domain.reduction(Combine.SUM);
            domain.repeat(
                    2,
                    domain.step()
                            .compute(sub -> {
                                Points.random(seed).write(sub, u, 0);
                                Points.random(seed + 1 + sub.index()).write(sub, v);
                            })
                            .exchange(domain.exchange(stencil, u))
                            .compute(sub -> sub.contribute(
                                    forward, dot(sub, u, v, sub.view(u).box())))
                            .exchange(domain.reverse(domain.exchange(stencil, v), Combine.SUM))
                            .compute(sub -> sub.contribute(backward, dot(sub, u, v, sub.box(u))))
                            .reduce(forward, backward));
            assertThat(forward.value()).isNotZero().isEqualTo(backward.value());
        }
    }

    private static double dot(Subdomain sub, Field u, Field v, Box box) {
        Points first = Points.read(sub, u);
        Points second = Points.read(sub, v);
        double[] sum = {0};
        Points.visit(box, (x, y, z) -> sum[0] += first.at(x, y, z) * second.at(x, y, z));
        return sum[0];
    }

    /** Each subdomain holds its number plus one everywhere, and the middle one NaN in its highest ghost. */
    static void theReverseCombinesEachCellWithItsCopiesAndNanSpreads(Setting setting) {
        double nan = Double.NaN;
        Map<Combine, double[]> results = Map.of(
                Combine.SUM, new double[] {4, 3, 3, 5, nan, 4},
                Combine.MIN, new double[] {1, 1, 1, 2, nan, 1},
                Combine.MAX, new double[] {3, 2, 2, 3, nan, 3});
        try (Domain domain = setting.open(Grid.of(6).periodic(), 3)) {
            Field u = domain.field("u", FLOAT64, Ghost.of(1));
            Exchange halo = domain.exchange(u);
            for (Combine combine : Combine.values()) {
                domain.forEach(sub -> {
                    Points before = (x, _, _) -> sub.index() == 1 && x == 4 ? nan : sub.index() + 1;
                    before.write(sub, u);
                });
                domain.run(domain.reverse(halo, combine));
                domain.forEach(sub -> {
                    Points after = Points.read(sub, u);
                    int first = sub.box().x0();
                    assertThat(new double[] {after.at(first, 0, 0), after.at(first + 1, 0, 0)})
                            .containsExactly(Arrays.copyOfRange(results.get(combine), first, first + 2));
                    assertThat(after.at(first - 1, 0, 0)).isEqualTo(sub.index() + 1);
                });
            }
        }
    }
}
