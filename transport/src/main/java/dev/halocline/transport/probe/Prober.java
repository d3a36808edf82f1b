package dev.halocline.transport.probe;

import dev.halocline.config.MpiSettings;
import dev.halocline.transport.mpi.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Has experiments carried out by disposable processes. Whatever becomes of those, its calls return findings. */
public final class Prober {
    private final MpiSettings mpi;
    private final Installation installation;
    private final Duration patience;
    private final Class<?> main;

    /** A step of an experiment may take as long as {@code patience}. */
    public Prober(MpiSettings mpi, Installation installation, Duration patience) {
        this(mpi, installation, patience, ProbeProcess.class);
    }

    Prober(MpiSettings mpi, Installation installation, Duration patience, Class<?> main) {
        this.mpi = mpi;
        this.installation = installation;
        this.patience = patience;
        this.main = main;
    }

    Installation installation() {
        return installation;
    }

    /** A finding for each experiment. After a failure, new processes take up the rest. */
    public List<Finding> each(Place place, List<Experiment> experiments) {
        List<Finding> findings = new ArrayList<>();
        while (findings.size() < experiments.size()) {
            findings.addAll(untilFailure(place, experiments.subList(findings.size(), experiments.size())));
        }
        return findings;
    }

    /** A finding for each experiment, up to the first that does not pass. */
    public List<Finding> untilFailure(Place place, List<Experiment> experiments) {
        try {
            Path folder = Files.createTempDirectory("halocline-probe");
            try {
                Journal journal = new Journal(Files.createFile(folder.resolve("journal")));
                List<String> arguments = ProbeProcess.arguments(journal, mpi, installation, experiments);
                ProcessBuilder command = ProbeCommand.of(installation, place, folder, main, arguments);
                return await(new ProbeJob(command, journal, folder.resolve("output")), experiments);
            } finally {
                tidy(folder);
            }
        } catch (IOException | UncheckedIOException e) {
            return List.of(Finding.untried(experiments.getFirst(), "the test could not be started: " + e));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return interrupted(experiments);
        }
    }

    private static void tidy(Path folder) {
        try {
            Folders.delete(folder);
        } catch (IOException | UncheckedIOException _) {
            // Killed processes may still hold files there, and the findings matter more.
        }
    }

    /** A signal to this process reaches the probe too, and its death is then no fault of MPI's. */
    private List<Finding> await(ProbeJob job, List<Experiment> experiments) throws IOException, InterruptedException {
        Thread hook = new Thread(job::end, "halocline-probe-exit");
        try {
            Runtime.getRuntime().addShutdownHook(hook);
            try {
                return job.await(experiments, patience);
            } finally {
                Runtime.getRuntime().removeShutdownHook(hook);
            }
        } catch (IllegalStateException shuttingDown) {
            job.end();
            return interrupted(experiments);
        }
    }

    private static List<Finding> interrupted(List<Experiment> experiments) {
        return List.of(Finding.untried(experiments.getFirst(), "the test was interrupted"));
    }
}
