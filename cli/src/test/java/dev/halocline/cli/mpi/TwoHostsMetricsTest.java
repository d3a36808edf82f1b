package dev.halocline.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.cli.Halocline;
import dev.halocline.cli.testing.Prometheus;
import dev.halocline.cli.testing.TwoHosts;
import dev.halocline.transport.testing.Job;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TwoHostsMetricsTest {
    @TempDir
    Path folder;

    @Test
    void prometheusOnOneHostScrapesTheRanksOfBoth() throws Exception {
        try (TwoHosts hosts = TwoHosts.make(folder);
                Prometheus prometheus = new Prometheus(folder, hosts.on(0));
                Job job = hosts.mpirun(1)
                        .start(
                                Halocline.class,
                                "run",
                                "--grid=16x8x8",
                                "--device=cpu",
                                "--warmup=0",
                                "--cycles=50",
                                "--metrics-port=9400",
                                "--metrics-host=0.0.0.0",
                                "--linger=2min",
                                "--metrics-targets=" + prometheus.targets("job"))) {
            prometheus.await("count(halocline_cycles_total == 50) == 2", job);

            // The port goes by the local rank, which is 0 on both.
            assertThat(prometheus.query("halocline_cycles_total{rank='0'}", "instance"))
                    .containsOnlyKeys(hosts.name(0) + ":9400");
            assertThat(prometheus.query("halocline_cycles_total{rank='1'}", "instance"))
                    .containsOnlyKeys(hosts.name(1) + ":9400");
            job.awaitOutput("Serving metrics");
            assertThat(job.output()).contains("2 ranks on 2 hosts", "Verified");
        }
    }

    @Test
    void targetsOfLoopbackAddressesAreRefused() throws IOException {
        try (TwoHosts hosts = TwoHosts.make(folder)) {
            Path targets = folder.resolve("targets.json");

            Job.Result result =
                    hosts.mpirun(1).run(Halocline.class, "run", "--device=cpu", "--metrics-targets=" + targets);

            assertThat(result.status()).as(result.output()).isEqualTo(2);
            assertThat(result.err()).contains("2 hosts", "--metrics-host");
            assertThat(targets).doesNotExist();
        }
    }
}
