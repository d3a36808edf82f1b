package dev.halocline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command in one process, without MPI. */
class CombCommandTest {
    private static final String MOCK = "Comm mock Mesh seq Host Buffers seq Host seq Host";

    @TempDir
    Path folder;

    private Invocation comb(String words, Object... more) {
        return Invocation.of(
                "comb --warmup 1 --out " + folder + " -comm disable mpi -exec disable cuda " + words, more);
    }

    @Test
    void writesThreeFilesUnderTheFirstUnusedNumber() throws IOException {
        Files.writeString(folder.resolve("Comb_00_summary"), "earlier");
        comb("6_5_4 -periodic 1 -vars 2 -cycles 3").assertSucceeded();

        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder(
                        "Comb_00_summary", "Comb_01_summary", "Comb_01_summary.csv", "Comb_01_proc0000");
        assertThat(folder.resolve("Comb_00_summary")).hasContent("earlier");
        CombFile summary = CombFile.read(folder.resolve("Comb_01_summary"));
        summary.assertWhole(1, 3);
        assertThat(summary.exchanges()).containsExactly(MOCK);
        assertThat(summary.tests()
                        .get("memcpy seq dst Host src Host")
                        .get("copy_sync-2-336-8")
                        .count())
                .isEqualTo(3);
        assertThat(summary.lines())
                .contains(
                        "sizes               6        5        4",
                        "Verified %d ghost cells in 3 cycles after 1 to warm up.".formatted(2 * 3 * (336 - 120)));
        assertThat(CombFile.read(folder.resolve("Comb_01_summary.csv")).tests()).isEqualTo(summary.tests());
        assertThat(CombFile.read(folder.resolve("Comb_01_proc0000")).tests()).isEqualTo(summary.tests());
    }

    @Test
    void whatIsSkippedOrHasNoEffectGetsALine() throws IOException {
        Invocation run = comb(
                        "4 -periodic 1 -ghost 5 -exec enable openmp -omp_threads 3 -comm enable umr -exec enable raja_seq -memory enable hip_device"
                                + " -comm cutoff 9 -comm post_send test_any -comm wait_recv test_some -hip_aware_mpi -cuda_aware_mpi -comm disallow per_message_pack_fusing -caliper_config",
                        "a,=1+1\nb")
                .assertSucceeded();

        assertThat(run.out())
                .contains(
                        "Skipping -comm umr: ",
                        "Skipping -exec raja_seq: ",
                        "Skipping -memory hip_device: ",
                        "Skipping test Comm mock Mesh omp Host Buffers omp Host seq Host: ",
                        "Starting test memcpy omp dst Host src Host",
                        "OMP num threads     3");
        assertThat(List.of(
                        "-comm cutoff",
                        "-comm post_send",
                        "-comm wait_recv",
                        "-hip_aware_mpi",
                        "-cuda_aware_mpi",
                        "-comm disallow per_message_pack_fusing",
                        "-caliper_config"))
                .allSatisfy(argument -> assertThat(run.out()).contains("Note: " + argument + " has no effect here: "));
        CombFile csv = CombFile.read(folder.resolve("Comb_00_summary.csv"));
        csv.assertWhole(1, 5);
        assertThat(csv.exchanges()).containsExactly(MOCK, "Comm mock Mesh omp Host Buffers omp Host omp Host");
        assertThat(csv.lines().get(1)).endsWith("a;=1+1?b");
    }

    @Test
    void withNoWayToCommunicateOnlyTheCopiesRun() throws IOException {
        comb("4 -comm disable all").assertSucceeded();

        assertThat(CombFile.read(folder.resolve("Comb_00_summary")).tests().keySet())
                .isNotEmpty()
                .allMatch(heading -> heading.startsWith("memcpy "));
    }

    @Test
    void testsThatDoNotFitAreSkippedAndNoneLeftIsARefusal() {
        Invocation run = comb("100000");

        assertThat(run.out())
                .contains("Skipping test memcpy seq dst Host src Host: ", "Skipping test " + MOCK + ": The fields")
                .doesNotContain("Starting test");
        assertThat(run.err()).startsWith("halocline: no enabled combination can run.");
        assertThat(run.status()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -vars 2                        | needs a grid
            8 9                            | second grid
            8_8                            | X_Y_Z
            0_8_8                          | The grid
            8 -cycels 3                    | Did you mean -cycles?
            8 --cycles 3                   | Did you mean -cycles?
            8 -cycles 0                    | -cycles 0
            8 -cycles 3x                   | -cycles 3x
            8 -vars -ghost 1               | -vars needs
            8 -ghost -1                    | -ghost -1
            8 -ghost 0                     | nothing to exchange
            8 -divide 2_1_1                | 1 rank
            8 -omp_threads 5000            | -omp_threads 5000
            8 -comm enable mip             | Did you mean mpi?
            8 -comm wait_recv waitany      | Did you mean wait_any?
            8 -exec enabel seq             | Did you mean enable?
            8 -memory mesh enable          | needs one of
            8 -memory enable cuda_manged   | Did you mean cuda_managed?
            8 -exec disable seq            | no enabled combination can run
            8 -comm disable all -comm enable gpump | vendor library
            """)
    void aMistakeIsRefusedBeforeAnyFileIsMade(String words, String mention) {
        comb(words).assertRefused(mention);

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aMissingFolderIsRefused() {
        Invocation.of("comb 4 -comm disable mpi --out", folder.resolve("missing"))
                .assertRefused("missing", "does not exist");
    }
}
