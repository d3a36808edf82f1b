package dev.halocline.transport.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One disposable mpirun, watched from outside. Its output goes to a file, as a stuck one would hold a pipe open. */
final class ProbeJob {
    /** For JVMs, MPI and CUDA contexts to start, on a host that may be busy. */
    private static final Duration TIME_TO_START = Duration.ofSeconds(30);

    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration BEFORE_KILL = Duration.ofMillis(300);

    private final Process process;
    private final Journal journal;
    private final Path output;

    ProbeJob(ProcessBuilder command, Journal journal, Path output) throws IOException {
        this.journal = journal;
        this.output = output;
        process = command.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        process.getOutputStream().close();
    }

    /**
     * Waits for the experiments, and leaves no process behind.
     *
     * @param patience the longest that a step of one may take
     * @return a finding for each, up to the first that did not pass
     */
    List<Finding> await(List<Experiment> experiments, Duration patience) throws IOException, InterruptedException {
        try {
            Journal.Progress seen = journal.read();
            // Counted in polls, so that the time for which a job was suspended is not taken for a hang.
            for (long quiet = 0; ; quiet++) {
                boolean exited = process.waitFor(POLL);
                boolean died = LastWords.ofDeath(output()).isPresent();
                Journal.Progress now = journal.read();
                if (now.findings().size() == experiments.size()) {
                    var _ = process.waitFor(BEFORE_KILL);
                    return now.findings();
                }
                if (!now.equals(seen)) {
                    seen = now;
                    quiet = 0;
                }
                Duration limit = now.underWay() ? patience : TIME_TO_START;
                if (exited || died) {
                    end();
                    return endingWith(now, experiments, LastWords.ofExit(process.exitValue(), output()));
                }
                if (quiet > limit.dividedBy(POLL)) {
                    return endingWith(now, experiments, "hung, and was ended after %d s".formatted(limit.toSeconds()));
                }
            }
        } finally {
            end();
        }
    }

    private static List<Finding> endingWith(Journal.Progress progress, List<Experiment> experiments, String how) {
        List<Finding> findings = new ArrayList<>(progress.findings());
        Experiment last = experiments.get(findings.size());
        findings.add(
                progress.underWay()
                        ? Finding.failed(last, how)
                        : Finding.untried(last, "the test could not be started: it " + how));
        return findings;
    }

    private String output() throws IOException {
        return new String(Files.readAllBytes(output), UTF_8);
    }

    /** Any thread may call it. */
    void end() {
        ProcessTree.end(process, BEFORE_KILL);
    }
}
