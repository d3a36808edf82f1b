package dev.halocline.npy;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.halocline.mesh.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            types.npz;        .npz;                 numpy.load(FILE)[NAME]
            cube.npy.gz;      gzip;                 gunzip
            cube.pkl;         pickle;               numpy.save
            table.csv;        is text;              numpy.loadtxt
            tofile.bin;       is not a .npy file;   tofile
            objects.npy;      Python objects (|O);  astype
            strings.npy;      strings (<U3);        astype
            bytes.npy;        strings (|S3);        astype
            dates.npy;        dates (<M8[D]);       astype
            spans.npy;        time spans (<m8[ns]); astype
            records.npy;      named fields;         a[NAME]
            scalar.npy;       no axes;              1 to 3 axes
            four-axes.npy;    shape (2, 2, 2, 2);   a[0]
            batch-of-one.npy; shape (1, 2, 3, 4);   a.squeeze()
            no-cells.npy;     shape is (3, 0);      at least one cell
            two-arrays.npy;   several numpy.save;   a file of its own
            """)
    void whatElseUsersSaveGetsItsCauseAndARemedy(String name, String cause, String remedy) throws IOException {
        assertRefused(Fixtures.copy(name, folder), cause, remedy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            (10000, 10000, 10000);                 needs 8000000000096
            (1073741824, 1073741824, 1073741824);  needs 9903520314283042199192993904
            (2000000001,);                         at most 2000000000 cells
            (18446744073709551617,);               at most 2000000000 cells
            (-1,);                                 its shape is not a list of lengths
            (1.5,);                                its shape is not a list of lengths
            (1 1);                                 its shape is not a list of lengths
            True;                                  it gives no shape
            """)
    void impossibleShapeIsRefusedFromTheHeaderAlone(String shape, String cause) throws IOException {
        String header = "{'descr': '<f8', 'fortran_order': False, 'shape': " + shape + "}";
        assertRefused(Fixtures.withHeader(header, new byte[8], folder.resolve("a.npy")), cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            {'descr': '<f8', 'fortran_order': False, 'shape': (1,);           not a dictionary
            {'fortran_order': False, 'shape': (1,)};                          no type
            {'descr': '<f8', 'shape': (1,)};                                  neither C nor Fortran
            {'descr': '<f8', 'fortran_order': False};                         no shape
            {'descr': '<f8', 'fortran_order': False, 'shape': (1,), 'x': 1};  an entry is not
            {'descr': '<f3', 'fortran_order': False, 'shape': (1,)};          an unknown type (<f3)
            """)
    void damagedDictionaryIsRefused(String header, String cause) throws IOException {
        assertRefused(Fixtures.withHeader(header, new byte[8], folder.resolve("a.npy")), cause);
    }

    @ParameterizedTest
    @CsvSource({"6, 4, version 4.0", "11, -1, claims to be 4278190196 bytes long"})
    void damagedPrefixIsRefused(int position, byte value, String cause) throws IOException {
        Path file = Fixtures.copy("version-2.npy", folder);
        byte[] bytes = Files.readAllBytes(file);
        bytes[position] = value;
        assertRefused(Files.write(file, bytes), cause);
    }

    @Test
    void fileCutAtAnyByteIsRefusedWithItsSize() throws IOException {
        Path file = Fixtures.copy("cube.npy", folder);
        byte[] whole = Files.readAllBytes(file);
        assertRefused(Files.write(file, new byte[0]), "is empty");
        for (int length = 1; length < whole.length; length++) {
            assertRefused(Files.write(file, Arrays.copyOf(whole, length)), "is cut short", " " + length);
        }
        assertRefused(file, "it has 319 bytes, but float64 of shape (2, 3, 4) needs 320");
    }

    @Test
    void bytesAfterTheArrayAreRefused() throws IOException {
        Path file = Files.write(Fixtures.copy("cube.npy", folder), new byte[3], StandardOpenOption.APPEND);
        assertRefused(file, "has 323 bytes", "ends at byte 320");
    }

    @Test
    void gitLfsPointerIsNamed() throws IOException {
        String pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 320\n";
        assertRefused(Files.writeString(folder.resolve("a.npy"), pointer), "git lfs pull");
    }

    @Test
    void pathThatLeadsToNoFileIsRefused() throws IOException {
        assertRefused(folder.resolve("absent.npy"), "does not exist");
        assertRefused(folder, "is a folder");
        // Unlike a file without permissions, a link to itself is unreadable for root too.
        Path loop = folder.resolve("loop.npy");
        assertRefused(Files.createSymbolicLink(loop, loop), "cannot be read");
    }

    @Test
    @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void pipeIsRefusedWithoutWaitingForAWriter() throws Exception {
        Path pipe = folder.resolve("pipe.npy");
        new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor();
        assertRefused(pipe, "is a pipe");
    }

    private static void assertRefused(Path file, String... phrases) {
        assertThatThrownBy(() -> NpyReader.open(file).close())
                .isInstanceOf(RefusedException.class)
                .hasMessageStartingWith(file + " ")
                .extracting(refusal ->
                        refusal.getMessage().substring(file.toString().length()))
                .asString()
                .contains(phrases);
    }
}
