package dev.halocline.npy;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.halocline.mesh.Extent;
import dev.halocline.npy.NpyType.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class NpyWriterTest {
    private static final NpyType FLOAT64 = new NpyType(Kind.FLOAT, 8, LITTLE_ENDIAN);
    private static final Map<Character, Kind> KINDS =
            Map.of('b', Kind.BOOL, 'i', Kind.INT, 'u', Kind.UINT, 'f', Kind.FLOAT, 'c', Kind.COMPLEX);

    @TempDir
    Path folder;

    @ParameterizedTest(name = "{1} {2}")
    @MethodSource("dev.halocline.npy.Fixtures#types")
    void everyTypeIsWrittenAsNumPyWritesIt(String code, String name, String order) throws IOException {
        int bytes = Integer.parseInt(code.substring(1));
        NpyType type = new NpyType(KINDS.get(code.charAt(0)), bytes, order.equals("big") ? BIG_ENDIAN : LITTLE_ENDIAN);
        Path file = folder.resolve(name + ".npy");
        NpyWriter.write(file, type, 3, new Extent(4, 3, 2), readOnlyCube(code));
        assertThat(file).hasSameBinaryContentAs(Fixtures.copyOfType(code + "-" + order + "-c", folder));
    }

    @ParameterizedTest
    @CsvSource({"line.npy, 1, 1", "plane.npy, 2, 3"})
    void fewerAxesReplaceALongerFileAsNumPyWould(String name, int axes, int y) throws IOException {
        Path file = Fixtures.copy("cube.npy", folder);
        NpyWriter.write(file, FLOAT64, axes, new Extent(4, y, 1), readOnlyCube("f8"));
        assertThat(file).hasSameBinaryContentAs(Fixtures.copy(name, folder));
    }

    @Test
    void longArrayIsSwappedToItsLastCell() throws IOException {
        int[] cells = IntStream.range(0, 200_003).toArray();
        Path file = folder.resolve("a.npy");
        NpyWriter.write(
                file,
                new NpyType(Kind.INT, 4, BIG_ENDIAN),
                1,
                new Extent(cells.length, 1, 1),
                MemorySegment.ofArray(cells).asReadOnly());
        assertThat(ByteBuffer.wrap(Files.readAllBytes(file)).position(128).asIntBuffer())
                .isEqualTo(IntBuffer.wrap(cells));
    }

    @Test
    void failureNamesTheFile() {
        Path file = folder.resolve("absent/a.npy");
        assertThatThrownBy(() -> NpyWriter.write(file, FLOAT64, 1, new Extent(4, 1, 1), readOnlyCube("f8")))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageStartingWith("Cannot write " + file);
    }

    @Test
    void sizeWithMoreAxesThanStatedWritesNothing() {
        Path file = folder.resolve("a.npy");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NpyWriter.write(file, FLOAT64, 2, new Extent(4, 3, 2), readOnlyCube("f8")));
        assertThat(file).doesNotExist();
    }

    private static MemorySegment readOnlyCube(String code) {
        return MemorySegment.ofArray(Fixtures.coordinates(code, 24)).asReadOnly();
    }
}
