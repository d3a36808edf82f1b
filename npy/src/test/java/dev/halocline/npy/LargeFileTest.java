package dev.halocline.npy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.mesh.Box;
import dev.halocline.mesh.Extent;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sizes past what an int can count, in sparse files wherever possible. */
class LargeFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "false, 2000, 1500, 1700",
        "true, 2000, 1500, 1700",
        "false, 2000000000, 2, 2",
        "true, 2000000000, 2, 2",
        "true, 2, 2, 2000000000"
    })
    void farCornerOfBillionsOfCellsLandsFarIntoTheTarget(boolean fortran, int x, int y, int z) throws IOException {
        String header = "{'descr': '|u1', 'fortran_order': %s, 'shape': (%s, %s, %s)}"
                .formatted(fortran ? "True" : "False", z, y, x);
        Path file = Fixtures.withHeader(header, new byte[0], folder.resolve("a.npy"));
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            long start = out.length();
            for (int corner = 0; corner < 8; corner++) {
                long i = x - 2L + corner % 2;
                long j = y - 2L + corner / 2 % 2;
                long k = z - 2L + corner / 4;
                out.seek(start + (fortran ? (i * y + j) * z + k : (k * y + j) * x + i));
                out.write(corner + 1);
            }
        }
        long far = 1L << 31;
        try (NpyReader reader = NpyReader.open(file);
                Arena arena = Arena.ofConfined()) {
            MemorySegment target = sparseMemory(2 * far + 4, arena);
            reader.read(new Box(x - 2, y - 2, z - 2, x, y, z), target, far, 2, far);
            assertThat(target.asSlice(far, 4).toArray(JAVA_BYTE)).containsExactly(1, 2, 3, 4);
            assertThat(target.asSlice(2 * far, 4).toArray(JAVA_BYTE)).containsExactly(5, 6, 7, 8);
        }
    }

    @Test
    void moreThanTwoGibibytesAreWritten() throws IOException {
        long cells = 65_537L * 32_769;
        Path file = folder.resolve("a.npy");
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment source = sparseMemory(cells, arena);
            source.set(JAVA_BYTE, cells - 1, (byte) 7);
            NpyType type = new NpyType(NpyType.Kind.UINT, 1, ByteOrder.nativeOrder());
            NpyWriter.write(file, type, 2, new Extent(65_537, 32_769, 1), source);
        }
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            assertThat(in.length()).isEqualTo(128 + cells);
            in.seek(in.length() - 1);
            assertThat(in.read()).isEqualTo(7);
        }
    }

    private MemorySegment sparseMemory(long bytes, Arena arena) throws IOException {
        try (RandomAccessFile file =
                new RandomAccessFile(folder.resolve("memory").toFile(), "rw")) {
            return file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
        }
    }
}
