package dev.halocline.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.halocline.Combine;
import dev.halocline.DeviceKind;
import dev.halocline.Domain;
import dev.halocline.Kernel;
import dev.halocline.Reduction;
import dev.halocline.State;
import dev.halocline.Step;
import dev.halocline.gpu.testing.Ptx;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.RefusedException;
import dev.halocline.testing.Points;
import java.util.List;

final class ReductionChecks {
    private static final Grid LINE = Grid.of(12);

    private ReductionChecks() {}

    static void laterStagesAndTheCallerReadEachResult(Setting setting) {
        try (Domain domain = setting.open(LINE, 6)) {
            Reduction sum = domain.reduction(Combine.SUM);
            Reduction least = domain.reduction(Combine.MIN);
            Reduction greatest = domain.reduction(Combine.MAX);
            domain.repeat(
                    30,
                    domain.step()
                            .compute(sub -> Points.visit(
                                    sub.box(),
                                    (x, _, _) -> List.of(sum, least, greatest)
                                            .forEach(each -> sub.contribute(each, (double) x - sub.step()))))
                            .reduce(sum, least)
                            .compute(sub -> assertThat(sum.value()).isEqualTo(66 - 12.0 * sub.step()))
                            .reduce(greatest));
            assertThat(List.of(least.value(), greatest.value())).containsExactly(-29.0, -18.0);
        }
    }

    static void nanSpreadsAndIsGoneAtTheNextStep(Setting setting) {
        try (Domain domain = setting.open(LINE, 6)) {
            for (Combine combine : Combine.values()) {
                Reduction reduction = domain.reduction(combine);
                Step step = domain.step()
                        .compute(sub ->
                                sub.contribute(reduction, sub.index() == 4 && sub.step() % 2 == 0 ? Double.NaN : 0))
                        .reduce(reduction);
                domain.repeat(1, step);
                assertThat(reduction.value()).isNaN();
                domain.repeat(1, step);
                assertThat(reduction.value()).isZero();
            }
        }
    }

    /** The sum of these terms depends on their order. */
    static void subdomainsAreSummedInTheOrderOfTheirNumbers(Setting setting) {
        double[] terms = {1e16, 1, -1e16, 3, 1e-16, 0.25};
        try (Domain domain = setting.open(LINE, 6)) {
            Reduction sum = domain.reduction(Combine.SUM);
            domain.repeat(
                    10,
                    domain.step()
                            .compute(sub -> sub.contribute(sum, terms[sub.index()]))
                            .reduce(sum)
                            .compute(_ -> assertThat(sum.value()).isEqualTo(3.25)));
        }
    }

    static void aLoopEndsOnceEverySubdomainAgreesOrAtItsLimit(Setting setting) {
        try (Domain domain = setting.open(LINE, 6)) {
            State<int[]> count = domain.state(_ -> new int[1]);
            Step step = domain.step().compute(sub -> count.of(sub)[0]++);
            assertThat(domain.repeatUntil(sub -> count.of(sub)[0] > sub.index(), 100, step))
                    .isEqualTo(6);
            assertThat(domain.repeatUntil(_ -> false, 4, step)).isEqualTo(4);
            domain.forEach(
                    sub -> assertThat((long) count.of(sub)[0]).isEqualTo(10).isEqualTo(sub.step()));
        }
    }

    static void kernelsAndLoopsContributeTogether(Setting setting) {
        try (Domain domain = setting.open(LINE, 3)) {
            if (domain.device() == DeviceKind.CPU) {
                assertThatThrownBy(() -> domain.kernel(Ptx.text(Domain.class, "kernels"), "add_block_numbers"))
                        .isInstanceOf(RefusedException.class);
                return;
            }
            Kernel add = domain.kernel(Ptx.text(Domain.class, "kernels"), "add_block_numbers");
            Reduction sum = domain.reduction(Combine.SUM);
            Extent one = new Extent(1, 1, 1);
            domain.repeat(
                    3,
                    domain.step()
                            .compute(sub -> {
                                sub.launch(add, new Extent(Reduction.SLOTS, 1, 1), one, sum, (double) sub.step());
                                sub.contribute(sum, 0.5);
                            })
                            .reduce(sum)
                            .compute(sub ->
                                    assertThat(sum.value()).isEqualTo(3 * (1023 * 512 + 1024.0 * sub.step() + 0.5))));
        }
    }
}
