package dev.halocline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LjCommandTest {
    @ParameterizedTest
    @CsvSource({
        "--cells 0, Use 1 to 812",
        "--cells 813, Use 1 to 812",
        "--steps -1, negative",
        "--cells 812 --overallocation 16, Use fewer --cells",
        "--local-copy on, no effect",
        "--packing per-box, no effect",
        "--inject corrupt, Use it with run",
        "--report /no/such/folder/lj.json, --report"
    })
    void badFlagsAreRefused(String flags, String advice) {
        Invocation.of("example lj " + flags).assertRefused(advice);
    }

    @Test
    void noStepsReportTheCrystalOnce(@TempDir Path folder) {
        Invocation.of("example lj --cells 2 --steps 0 --report", folder.resolve("lj.json"))
                .assertSucceeded();
        assertThat(Invocation.json(folder.resolve("lj.json")).findValuesAsText("atoms"))
                .containsExactly("32");
    }
}
