package dev.halocline;

import static dev.halocline.ElementType.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.halocline.gpu.testing.Ptx;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.RefusedException;
import dev.halocline.testing.Mode;
import dev.halocline.testing.Numbered;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KernelTest {
    private static final String PTX = Ptx.text(KernelTest.class, "kernels");
    private static final Grid RING = Grid.of(4).periodic();
    private static final Extent ONE = new Extent(1, 1, 1);
    private static final long SLOW_NANOS = 50_000_000;

    @Test
    void checkedInPtxIsCurrent() throws Exception {
        Ptx.assertCurrent(KernelTest.class, "kernels");
    }

    @Test
    void cpuRefusesKernels() {
        try (Domain domain = Domain.of(RING).only(DeviceKind.CPU).open()) {
            assertThatThrownBy(() -> domain.kernel(PTX, "echo"))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContainingAll("echo", "needs a GPU");
        }
    }

    @Test
    void kernelGetsEveryKindOfArgument() {
        try (Domain domain = ring(Mode.CUDA_LOCAL_COPY)) {
            Kernel echo = domain.kernel(PTX, "echo");
            Storage out = domain.scratch(12 * Double.BYTES);
            domain.forEach(sub -> {
                Box box = new Box(-1, 2, 3, 4, 5, 6);
                sub.launch(echo, ONE, ONE, out, (byte) -3, (short) 300, sub.index(), 1L << 40, 2.5f, 0.1, box);
                double[] echoed = new double[12];
                sub.read(out, MemorySegment.ofArray(echoed));
                assertThat(echoed).containsExactly(-3, 300, sub.index(), 0x1p40, 2.5, 0.1, -1, 2, 3, 4, 5, 6);
            });
        }
    }

    @Test
    void wrongArgumentsAreRefusedAndNoBlocksLaunchNothing() {
        try (Domain domain = ring(Mode.CUDA_LOCAL_COPY)) {
            Kernel number = domain.kernel(PTX, "number_late");
            Field u = domain.field("u", INT32, Ghost.of(1));
            domain.forEach(sub -> {
                Box stored = sub.view(u).box();
                assertThatThrownBy(() -> sub.launch(number, ONE, ONE, u, stored, sub.box(), 7))
                        .isInstanceOf(RefusedException.class)
                        .hasMessageContainingAll("number_late", "[8, 24, 24, 4, 8]", "[8, 24, 24, 4]");
                sub.launch(number, new Extent(0, 1, 1), ONE, u, stored, sub.box(), 7, 0L);
                assertThat(Numbered.text(sub, u)).isEqualTo("0 0 0 0");
            });
        }
    }

    /** Nothing here waits on the host until the end, so only the order on the device can make it right. */
    @ParameterizedTest
    @EnumSource(names = {"CUDA_LOCAL_COPY", "CUDA_BUFFERED"})
    void neighbourOfASlowKernelGetsTheNewValues(Mode mode) {
        assertEachStepSawItsOwnHalo(mode, SLOW_NANOS, 0);
    }

    @ParameterizedTest
    @EnumSource(names = {"CUDA_LOCAL_COPY", "CUDA_BUFFERED"})
    void nextHaloWaitsForASlowKernelThatStillReadsTheGhosts(Mode mode) {
        assertEachStepSawItsOwnHalo(mode, 0, SLOW_NANOS);
    }

    @Test
    void repeatReturnsOnlyWhenItsKernelsHaveEnded() {
        try (Domain domain = ring(Mode.CUDA_LOCAL_COPY)) {
            Kernel number = domain.kernel(PTX, "number_late");
            Field u = domain.field("u", INT32, Ghost.of(0));
            Step slow =
                    domain.step().compute(sub -> sub.launch(number, ONE, ONE, u, sub.box(), sub.box(), 0, SLOW_NANOS));
            domain.repeat(1, slow);
            long before = System.nanoTime();
            domain.repeat(2, slow);
            assertThat(System.nanoTime() - before).isGreaterThan(SLOW_NANOS);
        }
    }

    private static Domain ring(Mode mode) {
        return mode.domain(RING).subdomains(2).open();
    }

    /** Subdomain 0 is the slow one. Both number their cells, exchange, and log what they then hold. */
    private static void assertEachStepSawItsOwnHalo(Mode mode, long writeNanos, long readNanos) {
        try (Domain domain = ring(mode)) {
            Kernel number = domain.kernel(PTX, "number_late");
            Kernel record = domain.kernel(PTX, "log_late");
            Field u = domain.field("u", INT32, Ghost.of(1));
            Storage log = domain.scratch(12 * Integer.BYTES);
            domain.repeat(
                    3,
                    domain.step()
                            .compute(sub -> {
                                int base = 10 * (int) sub.step() + 10;
                                long delay = sub.index() == 0 ? writeNanos : 0;
                                sub.launch(number, ONE, ONE, u, sub.view(u).box(), sub.box(), base, delay);
                            })
                            .exchange(domain.exchange(u))
                            .compute(sub -> sub.launch(
                                    record, ONE, ONE, u, 4, log, (int) sub.step(), sub.index() == 0 ? readNanos : 0L)));

            int[][] expected = {
                {13, 10, 11, 12, 23, 20, 21, 22, 33, 30, 31, 32}, {11, 12, 13, 10, 21, 22, 23, 20, 31, 32, 33, 30}
            };
            domain.forEach(sub -> {
                int[] logged = new int[12];
                sub.read(log, MemorySegment.ofArray(logged));
                assertThat(logged).isEqualTo(expected[sub.index()]);
            });
        }
    }
}
