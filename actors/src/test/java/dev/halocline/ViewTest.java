package dev.halocline;

import static dev.halocline.ElementType.FLOAT32;
import static dev.halocline.ElementType.FLOAT64;
import static dev.halocline.ElementType.INT32;
import static dev.halocline.ElementType.INT64;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.halocline.mesh.Box;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.RefusedException;
import dev.halocline.testing.Mode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ViewTest {
    private static final Grid GRID = Grid.of(8, 3, 2);
    private static final Ghost GHOST = new Ghost(new Extent(1, 2, 0), new Extent(2, 0, 1));

    @ParameterizedTest
    @EnumSource(names = {"CPU_LOCAL_COPY", "CUDA_LOCAL_COPY"})
    void viewGivesTheLayoutInTheGridsCoordinates(Mode mode) {
        try (Domain domain = mode.domain(GRID).divide(2, 1, 1).open()) {
            Field u = domain.field("u", FLOAT64, GHOST);
            assertThat(domain.device()).isEqualTo(mode.isGpu() ? DeviceKind.CUDA : DeviceKind.CPU);
            domain.forEach(sub -> {
                View view = sub.view(u);
                int x0 = 4 * sub.index();
                assertThat(view.box()).isEqualTo(new Box(x0 - 1, -2, 0, x0 + 6, 3, 3));
                assertThat(List.of(view.strideY(), view.strideZ(), view.bytes()))
                        .containsExactly(7L, 35L, 840L);
                assertThat(view.index(x0, 1, 2)).isEqualTo(92);
                assertThat(view.address()).isNotZero();
            });
        }
    }

    @Test
    void eachTypeIsReadAndWrittenAtItsCellsPlace() {
        try (Domain domain = onCpu()) {
            Field doubles = domain.field("doubles", FLOAT64, GHOST);
            Field floats = domain.field("floats", FLOAT32, GHOST);
            Field longs = domain.field("longs", INT64, GHOST);
            Field ints = domain.field("ints", INT32, GHOST);
            domain.forEach(sub -> {
                sub.view(doubles).setDouble(-1, -1, 1, 0.1);
                sub.view(floats).setFloat(-1, -1, 1, 2.5f);
                sub.view(longs).setLong(-1, -1, 1, 1L << 40);
                sub.view(ints).setInt(-1, -1, 1, -7);
            });
            domain.forEach(sub -> {
                assertThat(sub.view(doubles).getDouble(-1, -1, 1)).isEqualTo(0.1);
                assertThat(sub.view(floats).getFloat(-1, -1, 1)).isEqualTo(2.5f);
                assertThat(sub.view(longs).getLong(-1, -1, 1)).isEqualTo(1L << 40);
                assertThat(sub.view(ints).getInt(-1, -1, 1)).isEqualTo(-7);

                int[] expected = new int[11 * 5 * 3];
                expected[55 + 11] = -7;
                assertThat(sub.view(ints).segment().toArray(JAVA_INT)).isEqualTo(expected);
                assertThat(sub.view(ints).segment().address())
                        .isEqualTo(sub.view(ints).address());
            });
        }
    }

    @Test
    void cellBeyondTheGhostsIsOutOfBoundsEvenIfItsIndexIsNot() {
        try (Domain domain = onCpu()) {
            Field u = domain.field("u", FLOAT64, GHOST);
            domain.forEach(sub -> assertThatThrownBy(() -> sub.view(u).getDouble(10, 0, 0))
                    .isInstanceOf(IndexOutOfBoundsException.class)
                    .hasMessageContaining("(10, 0, 0)"));
        }
    }

    @Test
    void methodOfAnotherTypeIsRefused() {
        try (Domain domain = onCpu()) {
            Field u = domain.field("u", FLOAT64, GHOST);
            domain.forEach(sub -> assertThatThrownBy(() -> sub.view(u).setLong(0, 0, 0, 1))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContainingAll("float64", "int64"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"device", "managed"})
    void javaLoopOverGpuMemoryIsRefused(String memory) {
        try (Domain domain =
                Mode.CUDA_LOCAL_COPY.domain(GRID).set("field-memory", memory).open()) {
            Field u = domain.field("u", FLOAT64, GHOST);
            domain.forEach(sub -> assertThatThrownBy(() -> sub.view(u)
                            .getDouble(sub.box().x0(), sub.box().y0(), sub.box().z0()))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("GPU memory"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CPU_LOCAL_COPY", "CUDA_LOCAL_COPY"})
    void unfitSegmentsAreRefused(Mode mode) {
        try (Domain domain = mode.domain(GRID).open()) {
            Storage scratch = domain.scratch(16);
            MemorySegment closed;
            try (Arena arena = Arena.ofShared()) {
                closed = arena.allocate(16);
            }
            domain.forEach(sub -> {
                assertThatThrownBy(() -> sub.write(scratch, MemorySegment.ofArray(new byte[15])))
                        .isInstanceOf(RefusedException.class)
                        .hasMessageContainingAll("16", "15");
                for (MemorySegment unfit : List.of(
                        MemorySegment.ofArray(new byte[17]),
                        MemorySegment.ofArray(new byte[16]).asReadOnly(),
                        closed)) {
                    assertThatThrownBy(() -> sub.read(scratch, unfit)).isInstanceOf(RefusedException.class);
                }
            });
        }
    }

    private static Domain onCpu() {
        return Domain.of(GRID).subdomains(1).only(DeviceKind.CPU).open();
    }
}
