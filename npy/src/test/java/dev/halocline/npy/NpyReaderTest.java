package dev.halocline.npy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.halocline.mesh.Box;
import dev.halocline.mesh.Extent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class NpyReaderTest {
    private static final byte[] CUBE = Fixtures.coordinates("f8", 24);

    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource("dev.halocline.npy.Fixtures#types")
    void everyTypeInCOrderArrivesInNativeByteOrder(String code, String name, String order) throws IOException {
        assertHoldsCube(Fixtures.copyOfType(code + "-" + order + "-c", folder), code, name);
    }

    @ParameterizedTest
    @MethodSource("dev.halocline.npy.Fixtures#types")
    void everyTypeInFortranOrderArrivesWithXFastest(String code, String name, String order) throws IOException {
        assertHoldsCube(Fixtures.copyOfType(code + "-" + order + "-fortran", folder), code, name);
    }

    @ParameterizedTest
    @CsvSource({
        "line.npy, 1, 1, 1",
        "plane.npy, 2, 3, 1",
        "plane-fortran.npy, 2, 3, 1",
        "cube.npy, 3, 3, 2",
        "version-2.npy, 3, 3, 2",
        "version-3.npy, 3, 3, 2"
    })
    void lastAxisIsXInEveryVersion(String name, int axes, int y, int z) throws IOException {
        try (NpyReader reader = NpyReader.open(Fixtures.copy(name, folder))) {
            assertThat(reader.axes()).isEqualTo(axes);
            assertThat(reader.size()).isEqualTo(new Extent(4, y, z));
            assertThat(readAll(reader)).isEqualTo(Fixtures.coordinates("f8", 4 * y * z));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'descr': '=f8', 'fortran_order': False, 'shape': (2, 3, 4), }",
                "{'descr': '|f8', 'fortran_order': False, 'shape': (2L, 3L, 4L), }",
                "{u'descr': u'f8', u'fortran_order': False, u'shape': (2, 3, 4)}",
                "{'shape':(2,3,4,),'fortran_order':False,'descr':'=f8'}",
                " { \"fortran_order\" : False ,\n\t\"descr\" : \"=f8\" , \"shape\" : ( 2 , 3 , 4 ) }"
            })
    void headersOfOlderAndOtherWritersAreRead(String dictionary) throws IOException {
        assertHoldsCube(Fixtures.withHeader(dictionary, CUBE, folder.resolve("a.npy")), "f8", "float64");
    }

    @Test
    void interruptedThreadsReadTogetherAndStayInterrupted() throws Exception {
        try (NpyReader reader = NpyReader.open(Fixtures.copy("cube.npy", folder));
                ExecutorService threads = Executors.newFixedThreadPool(8)) {
            Callable<Boolean> readOften = () -> {
                Thread.currentThread().interrupt();
                for (int i = 0; i < 5_000; i++) {
                    assertThat(readAll(reader)).isEqualTo(CUBE);
                }
                return Thread.interrupted();
            };
            for (Future<Boolean> interrupted : threads.invokeAll(Collections.nCopies(8, readOften))) {
                assertThat(interrupted.get()).isTrue();
            }
        }
    }

    @Test
    void boxOutsideTheArrayIsRejected() throws IOException {
        MemorySegment target = MemorySegment.ofArray(new byte[1000]);
        try (NpyReader reader = NpyReader.open(Fixtures.copy("cube.npy", folder))) {
            for (Box box : new Box[] {new Box(-1, 0, 0, 1, 1, 1), new Box(0, 0, 0, 5, 1, 1)}) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> reader.read(box, target, 0, 40, 120))
                        .withMessageContaining("outside the array");
            }
        }
    }

    @Test
    void fileThatShrinksWhileOpenIsNamed() throws IOException {
        Path file = Fixtures.copy("cube.npy", folder);
        try (NpyReader reader = NpyReader.open(file)) {
            Files.write(file, new byte[200]);
            assertThatThrownBy(() -> readAll(reader))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageStartingWith(file + " became shorter");
        }
    }

    private static void assertHoldsCube(Path file, String code, String name) {
        try (NpyReader reader = NpyReader.open(file)) {
            assertThat(reader.type()).hasToString(name);
            assertThat(reader.size()).isEqualTo(new Extent(4, 3, 2));
            assertThat(readAll(reader)).isEqualTo(Fixtures.coordinates(code, 24));
        }
    }

    private static byte[] readAll(NpyReader reader) {
        Extent size = reader.size();
        int row = size.x() * reader.type().bytes();
        byte[] cells = new byte[row * size.y() * size.z()];
        reader.read(Box.of(size), MemorySegment.ofArray(cells), 0, row, (long) row * size.y());
        return cells;
    }
}
