package dev.halocline.npy;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.halocline.mesh.Box;
import dev.halocline.mesh.Extent;
import dev.halocline.npy.NpyType.Kind;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NpyBoxWriterTest {
    private static final NpyType INT32 = new NpyType(Kind.INT, 4, BIG_ENDIAN);

    @TempDir
    Path folder;

    /** Writes each cell's number in the array, counted from 1, out of memory that has a ghost of -1 on every side. */
    private static void writeNumbers(NpyBoxWriter writer, Extent array, Box box) {
        int row = box.size().x() + 2;
        int plane = row * (box.size().y() + 2);
        int[] memory = new int[plane * (box.size().z() + 2)];
        Arrays.fill(memory, -1);
        int first = plane + row + 1;
        for (int z = box.z0(); z < box.z1(); z++) {
            for (int y = box.y0(); y < box.y1(); y++) {
                for (int x = box.x0(); x < box.x1(); x++) {
                    memory[first + (z - box.z0()) * plane + (y - box.y0()) * row + x - box.x0()] =
                            1 + x + array.x() * (y + array.y() * z);
                }
            }
        }
        writer.write(box, MemorySegment.ofArray(memory).asReadOnly(), 4L * first, 4L * row, 4L * plane);
    }

    private static IntBuffer cellsOf(Path file) throws IOException {
        return ByteBuffer.wrap(Files.readAllBytes(file)).position(128).asIntBuffer();
    }

    @ParameterizedTest
    @ValueSource(strings = {"little", "big"})
    void boxesOfTwoWritersMakeTheFileThatNumPyWrites(String order) throws IOException {
        Path file = folder.resolve("a.npy");
        NpyType type = new NpyType(Kind.FLOAT, 8, order.equals("big") ? BIG_ENDIAN : LITTLE_ENDIAN);
        NpyBoxWriter.create(file, type, 3, new Extent(4, 3, 2));
        MemorySegment cube = MemorySegment.ofArray(Fixtures.coordinates("f8", 24));
        try (NpyBoxWriter one = NpyBoxWriter.open(file);
                NpyBoxWriter other = NpyBoxWriter.open(file)) {
            one.write(new Box(1, 0, 0, 4, 2, 2), cube, 8, 32, 96);
            other.write(new Box(0, 2, 0, 4, 3, 2), cube, 64, 32, 96);
            other.write(new Box(0, 0, 0, 1, 2, 2), cube, 0, 32, 96);
        }
        assertThat(file).hasSameBinaryContentAs(Fixtures.copyOfType("f8-" + order + "-c", folder));
    }

    @ParameterizedTest
    @CsvSource({"61, 50, 70, 3, 2, 2", "61, 50, 70, 1, 5, 1", "61, 50, 70, 1, 1, 2", "200003, 2, 1, 2, 1, 1"})
    void interruptedThreadsFillOneArrayTogether(int x, int y, int z, int inX, int inY, int inZ) throws IOException {
        Extent size = new Extent(x, y, z);
        Path file = folder.resolve("a.npy");
        NpyBoxWriter.create(file, INT32, 3, size);
        try (NpyBoxWriter writer = NpyBoxWriter.open(file)) {
            List<CompletableFuture<Void>> writes = IntStream.range(0, inX * inY * inZ)
                    .mapToObj(part -> {
                        int i = part % inX;
                        int j = part / inX % inY;
                        int k = part / inX / inY;
                        return new Box(
                                x * i / inX,
                                y * j / inY,
                                z * k / inZ,
                                x * (i + 1) / inX,
                                y * (j + 1) / inY,
                                z * (k + 1) / inZ);
                    })
                    .map(box -> CompletableFuture.runAsync(
                            () -> {
                                Thread.currentThread().interrupt();
                                writeNumbers(writer, size, box);
                            },
                            work -> new Thread(work).start()))
                    .toList();
            writes.forEach(CompletableFuture::join);
        }
        assertThat(cellsOf(file))
                .isEqualTo(IntBuffer.wrap(IntStream.rangeClosed(1, x * y * z).toArray()));
    }

    @Test
    void cellsOutsideTheBoxStayAsCreated() throws IOException {
        Path file = Fixtures.copy("cube.npy", folder);
        Extent size = new Extent(4, 3, 1);
        NpyBoxWriter.create(file, INT32, 2, size);
        try (NpyBoxWriter writer = NpyBoxWriter.open(file)) {
            writeNumbers(writer, size, new Box(1, 1, 0, 3, 3, 1));
            writer.write(new Box(1, 0, 0, 1, 3, 1), MemorySegment.NULL, 0, 0, 0);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> writeNumbers(writer, size, new Box(3, 0, 0, 5, 1, 1)));
        }
        assertThat(cellsOf(file)).isEqualTo(IntBuffer.wrap(new int[] {0, 0, 0, 0, 0, 6, 7, 0, 0, 10, 11, 0}));
    }

    @Test
    void lastOfMoreThanFourBillionCellsEndsTheFile() throws IOException {
        Path file = folder.resolve("sparse.npy");
        NpyBoxWriter.create(file, new NpyType(Kind.INT, 1, BIG_ENDIAN), 3, new Extent(2, 50_000, 50_000));
        try (NpyBoxWriter writer = NpyBoxWriter.open(file)) {
            writer.write(new Box(1, 49_999, 49_999, 2, 50_000, 50_000), MemorySegment.ofArray(new byte[] {9}), 0, 1, 1);
        }
        try (RandomAccessFile written = new RandomAccessFile(file.toFile(), "r")) {
            written.seek(128 + 4_999_999_999L);
            assertThat(List.of(written.read(), written.read())).containsExactly(9, -1);
        }
    }

    @Test
    void failuresNameTheFile() throws IOException {
        Path nowhere = folder.resolve("absent/a.npy");
        assertThatThrownBy(() -> NpyBoxWriter.create(nowhere, INT32, 1, new Extent(4, 1, 1)))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageStartingWith("Cannot write " + nowhere);
        Path absent = folder.resolve("absent.npy");
        for (Path file : List.of(absent, Fixtures.copyOfType("f8-little-fortran", folder))) {
            assertThatThrownBy(() -> NpyBoxWriter.open(file))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageStartingWith("Cannot write " + file);
        }
        assertThat(absent).doesNotExist();
    }
}
