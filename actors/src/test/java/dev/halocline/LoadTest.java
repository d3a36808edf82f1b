package dev.halocline;

import static dev.halocline.ElementType.FLOAT32;
import static dev.halocline.ElementType.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.RefusedException;
import dev.halocline.testing.Mode;
import dev.halocline.testing.Numbered;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LoadTest {
    private static final Grid GRID = Grid.of(5, 3, 2);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "CPU_LOCAL_COPY, c-order", "CPU_LOCAL_COPY, fortran-order", "CPU_LOCAL_COPY, big-endian",
        "CUDA_LOCAL_COPY, c-order", "CUDA_LOCAL_COPY, fortran-order", "CUDA_LOCAL_COPY, big-endian"
    })
    void loadFillsTheCellsAndKeepsTheGhosts(Mode mode, String name) throws IOException {
        try (Domain domain = mode.domain(GRID).divide(2, 2, 1).open()) {
            Field u = domain.field("u", INT32, new Ghost(new Extent(1, 0, 1), new Extent(0, 1, 0)));
            domain.forEach(sub -> Numbered.fill(sub, u, GRID, 500));

            domain.load(u, fixture(name));

            List<String> expected = List.of(
                    ". . . . / . . . . / . . . . / . 1 2 3 / . 6 7 8 / . . . . / . 16 17 18 / . 21 22 23 / . . . .",
                    ". . . / . . . / . . . / . 4 5 / . 9 10 / . . . / . 19 20 / . 24 25 / . . .",
                    ". . . . / . . . . / . 11 12 13 / . . . . / . 26 27 28 / . . . .",
                    ". . . / . . . / . 14 15 / . . . / . 29 30 / . . .");
            domain.forEach(sub -> assertThat(Numbered.text(sub, u)).isEqualTo(expected.get(sub.index())));
        }
    }

    /** On a GPU, a part of this size passes through the host in more than one piece. */
    @ParameterizedTest
    @EnumSource(names = {"CPU_LOCAL_COPY", "CUDA_LOCAL_COPY"})
    void largePartIsLoadedWhole(Mode mode) throws IOException {
        int plane = 2048 * 2048;
        try (Domain domain = mode.domain(Grid.of(2048, 2048, 5)).subdomains(1).open()) {
            String header =
                    "%-117s\n".formatted("{'descr': '<i4', 'fortran_order': False, 'shape': (5, 2048, 2048), }");
            ByteBuffer file =
                    ByteBuffer.allocate(128 + 5 * plane * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            file.put(("\u0093NUMPY\1\0v\0" + header).getBytes(StandardCharsets.ISO_8859_1));
            IntStream.rangeClosed(1, 5 * plane).forEach(file::putInt);
            Field u = domain.field("u", INT32, Ghost.of(0, 0, 1));

            domain.load(u, Files.write(folder.resolve("large.npy"), file.array()));

            domain.forEach(sub -> {
                int[] cells = new int[7 * plane];
                sub.read(u, MemorySegment.ofArray(cells));
                assertThat(IntStream.range(0, cells.length)
                                .filter(i -> cells[i] != (i < plane || i >= 6 * plane ? 0 : i - plane + 1))
                                .findFirst())
                        .isEmpty();
            });
        }
    }

    @Test
    void arrayOfAnotherShapeIsRefusedWithBothShapes() throws IOException {
        Path file = fixture("c-order");
        try (Domain domain = Mode.CPU_LOCAL_COPY.domain(Grid.of(2, 3, 5)).open()) {
            Field u = domain.field("u", INT32, Ghost.of(1));
            assertThatThrownBy(() -> domain.load(u, file))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContainingAll("c-order.npy", "5x3x2", "2x3x5");
        }
    }

    @Test
    void arrayOfAnotherTypeOrAMissingFileIsRefusedAndTheDomainGoesOn() throws IOException {
        Path file = fixture("c-order");
        try (Domain domain = Mode.CPU_LOCAL_COPY.domain(GRID).divide(1, 3, 2).open()) {
            Field floats = domain.field("floats", FLOAT32, Ghost.of(0));
            Field words = domain.field("words", ElementType.opaque(4), Ghost.of(0));
            Field shorts = domain.field("shorts", ElementType.opaque(2), Ghost.of(0));
            assertThatThrownBy(() -> domain.load(floats, file))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContainingAll("c-order.npy", "int32", "float32");
            assertThatThrownBy(() -> domain.load(shorts, file)).isInstanceOf(RefusedException.class);
            assertThatThrownBy(() -> domain.load(words, folder.resolve("absent.npy")))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("absent.npy");

            domain.load(words, file);
            domain.forEach(sub -> {
                assertThat(Numbered.text(sub, words)).startsWith(5 * sub.index() + 1 + " ");
                assertThat(Numbered.text(sub, floats)).isEqualTo("0 0 0 0 0");
            });
        }
    }

    private Path fixture(String name) throws IOException {
        try (InputStream bytes = LoadTest.class.getResourceAsStream(name + ".npy")) {
            return Files.write(folder.resolve(name + ".npy"), bytes.readAllBytes());
        }
    }
}
