package dev.halocline.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.halocline.cli.Halocline;
import dev.halocline.cli.testing.TwoHosts;
import dev.halocline.transport.testing.Job;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TwoHostsTest {
    @Test
    void jobAcrossTwoHostsIsVerifiedOverTcp(@TempDir Path folder) throws IOException {
        try (TwoHosts hosts = TwoHosts.make(folder)) {
            Path file = folder.resolve("report.json");

            Job.Result result = hosts.mpirun(1)
                    .run(
                            Halocline.class,
                            "run",
                            "--grid=64x32x32",
                            "--divide=2x1x1",
                            "--device=cpu",
                            "--warmup=0",
                            "--cycles=50",
                            "--report=" + file);

            assertThat(result.status()).as(result.output()).isZero();
            assertThat(result.out()).contains("2 ranks on 2 hosts", "Verified");
            JsonNode report = Commands.json(file);
            assertThat(report.path("verified").asBoolean()).isTrue();
            assertThat(report.path("ghost_cells_checked").asLong())
                    .isEqualTo(50L * 3 * 2 * (34 * 34 * 34 - 32 * 32 * 32));
            assertThat(report.path("by_rank").findValuesAsText("host")).containsExactly(hosts.name(0), hosts.name(1));
            long facesFromTheOtherHost = 50L * 3 * 2 * 34 * 34 * Double.BYTES;
            assertThat(hosts.bytesReceivedBy(0)).isGreaterThan(facesFromTheOtherHost);
            assertThat(hosts.bytesReceivedBy(1)).isGreaterThan(facesFromTheOtherHost);
        }
    }
}
