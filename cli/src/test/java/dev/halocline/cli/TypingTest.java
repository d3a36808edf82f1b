package dev.halocline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.halocline.gpu.testing.TestGpu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypingTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"", "--help", "-h"})
    void noArgumentsOrHelpListsTheCommands(String words) {
        assertThat(Invocation.of(words).assertSucceeded().out())
                .contains("Usage: halocline", "run", "exchange", "exec")
                .doesNotContain("${");
    }

    @Test
    void aCommandsHelpGivesItsFlagsWithTheirDefaults() {
        assertThat(Invocation.of("run --help").assertSucceeded().out())
                .contains("--grid", "100x100x100", "--config", "--verbose");
        assertThat(Invocation.of("exchange --help").assertSucceeded().out())
                .contains("--out", "--ghost")
                .doesNotContain("--cycles");
    }

    @ParameterizedTest
    @ValueSource(strings = {"10x20x30", "10_20_30", "10,20,30", "10X20X30"})
    void everySeparatorGivesTheSameGrid(String grid) {
        assertThat(Invocation.of("RUN --cycles 1 --warmup 0 --stencil STAR --grid", grid)
                        .assertSucceeded()
                        .out())
                .contains("grid       10x20x30 in");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "run --grid 10x20x | --grid 10x20x",
                "run --grid 0x5x5 | --grid 0x5x5",
                "run --grid -3 | --grid -3",
                "run --grid 1e99 | --grid 1e99",
                "run --gird 8 | Did you mean --grid?",
                "run --local_copy=on | Did you mean --local-copy?",
                "run -grid 8 | Did you mean --grid?",
                "run --stencil stra | star",
                "run 64x64 | 64x64 has no flag before it",
                "run --grid | --grid",
                "run --vars 1 --vars 2 | --vars",
                "rnu | Did you mean run?",
                "--grid 8 | needs a command",
                "exchange a.npy --out b --cycles 3 | --cycles has no effect on exchange",
                "exchange a.npy | --out",
                "run --grid 6x6x6 --divide 8x1x1 | --divide 8x1x1 cuts x into 8 parts, but the grid has 6 cells in x. Use at most 6.",
                "run --grid 2 --ranks 3 | 3",
                "run --ghost 0 --inject corrupt | sends none",
                "run --inject drop --local-copy on | no effect",
                "run --mpi-mode sync | no effect",
                "run --grid 1x1x1 --ghost 40 | narrower ghosts",
                "run --config absent.conf | absent.conf"
            })
    void aMistakeIsRefusedByName(String words, String mention) {
        Invocation.of(words).assertRefused(mention);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "cuda"})
    void aGridTooLargeForTheMemoryIsRefusedWithBothSizesAndNoReport(String device) {
        TestGpu.requireFor(device);
        Invocation run = Invocation.of(
                "run --grid 9998x9998x9998 --subdomains 1 --device " + device + " --report", folder.resolve("r.json"));

        // Three fields of 10,000 cubed, and on a GPU the 88 bytes in which its kernel counts the checks.
        run.assertRefused("need %d bytes".formatted(24_000_000_000_000L + (device.equals("cuda") ? 88 : 0)));
        assertThat(run.err()).containsPattern("has \\d+ bytes .* free");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aGpuThatWasAskedForAndIsNotThereIsRefused() {
        assumeFalse(TestGpu.isPresent(), "this host has a GPU");
        Invocation.of("run --device cuda").assertRefused("--device cuda", "--device cpu");
    }

    @Test
    void aReportThatCouldNotBeWrittenIsRefusedBeforeTheRun() throws IOException {
        Path config = Files.writeString(folder.resolve("a.json"), "{\"grid\": 8}");

        Invocation.of("run --report", folder.resolve("absent/r.json")).assertRefused("--report", "does not exist");
        Invocation.of("run --report", folder).assertRefused("--report", "folder");
        Invocation.of("run --config", config, "--report", config).assertRefused("would replace");
        assertThat(config).hasContent("{\"grid\": 8}");
    }

    @Test
    void aStackTraceAppearsOnlyWithVerbose() {
        assertThat(Invocation.of("run --grid 0 --verbose").err()).contains("\tat dev.halocline.");
    }
}
