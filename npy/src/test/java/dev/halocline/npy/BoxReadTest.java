package dev.halocline.npy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.mesh.Box;
import dev.halocline.mesh.Extent;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads boxes of arrays that span several tiles, and compares them with a copy made byte by byte. */
class BoxReadTest {
    private static final byte UNTOUCHED = 0x5A;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "<f8, 70, 50, 45",
        ">f8, 1100, 9, 40",
        "<f8, 40, 9, 1100",
        ">f4, 3, 90000, 1",
        "<i2, 150000, 2, 3",
        ">i2, 3, 2, 150000",
        "|u1, 300, 70, 33",
        ">f16, 1, 700, 40",
        "<c32, 200, 5, 200",
        "<f8, 1, 1, 1"
    })
    void anyBoxLandsAtItsStridesAndNothingElseChanges(String descr, int x, int y, int z) throws IOException {
        Random random = new Random(x);
        Extent size = new Extent(x, y, z);
        int bytes = Integer.parseInt(descr.substring(2));
        boolean swapped = descr.startsWith(ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN) ? ">" : "<");
        byte[] data = new byte[x * y * z * bytes];
        random.nextBytes(data);
        for (boolean fortran : new boolean[] {false, true}) {
            String header = "{'descr': '%s', 'fortran_order': %s, 'shape': (%s, %s, %s)}"
                    .formatted(descr, fortran ? "True" : "False", z, y, x);
            Source source = (i, j, k, part) -> {
                int cell = fortran ? (i * y + j) * z + k : (k * y + j) * x + i;
                return data[cell * bytes + (swapped ? bytes - 1 - part : part)];
            };
            try (NpyReader reader = NpyReader.open(Fixtures.withHeader(header, data, folder.resolve("a.npy")))) {
                for (Box box : boxes(size, random)) {
                    assertReads(reader, source, box, random);
                }
            }
        }
    }

    private interface Source {
        byte at(int x, int y, int z, int part);
    }

    private static void assertReads(NpyReader reader, Source source, Box box, Random random) {
        int bytes = reader.type().bytes();
        int offset = random.nextInt(20);
        int row = box.size().x() * bytes + random.nextInt(4);
        int plane = box.size().y() * row + random.nextInt(4);
        byte[] expected = new byte[offset + box.size().z() * plane + 20];
        Arrays.fill(expected, UNTOUCHED);
        byte[] actual = expected.clone();
        for (int z = box.z0(); z < box.z1(); z++) {
            for (int y = box.y0(); y < box.y1(); y++) {
                int start = offset + (z - box.z0()) * plane + (y - box.y0()) * row;
                for (int i = 0; i < box.size().x() * bytes; i++) {
                    expected[start + i] = source.at(box.x0() + i / bytes, y, z, i % bytes);
                }
            }
        }
        reader.read(box, MemorySegment.ofArray(actual), offset, row, plane);
        assertThat(Arrays.mismatch(actual, expected))
                .as("first wrong byte of %s", box)
                .isEqualTo(-1);
    }

    /** The whole array, an empty box, and random ones that are whole on some axes. */
    private static List<Box> boxes(Extent size, Random random) {
        List<Box> boxes = new ArrayList<>(List.of(Box.of(size), new Box(0, 0, 0, 0, size.y(), size.z())));
        while (boxes.size() < 40) {
            Extent cells =
                    Extent.of(axis -> random.nextInt(3) == 0 ? size.on(axis) : 1 + random.nextInt(size.on(axis)));
            Extent at = Extent.of(axis -> random.nextInt(size.on(axis) - cells.on(axis) + 1));
            boxes.add(new Box(at.x(), at.y(), at.z(), at.x() + cells.x(), at.y() + cells.y(), at.z() + cells.z()));
        }
        return boxes;
    }
}
