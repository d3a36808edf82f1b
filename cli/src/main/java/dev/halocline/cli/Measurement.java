package dev.halocline.cli;

import dev.halocline.JobFailedException;
import dev.halocline.actors.ActorDomain;
import dev.halocline.cli.run.Cycles;
import dev.halocline.config.Execution;
import dev.halocline.config.Halo;
import dev.halocline.config.Key;
import dev.halocline.config.Sources;
import dev.halocline.config.Workload;
import dev.halocline.metrics.Figures;
import dev.halocline.metrics.JobFigures;
import dev.halocline.metrics.Report;
import dev.halocline.metrics.Setup;
import dev.halocline.metrics.Table;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What {@code run} does once its domain is open: the cycles, their table and their report. */
record Measurement(Sources settings, Halo halo, Workload workload) {
    /** @param inStep as in {@link Cycles.Result} */
    record Result(Report report, Optional<JobFailedException> failure, boolean inStep) {}

    static Measurement of(Sources settings) {
        return new Measurement(settings, Halo.from(settings), Workload.from(settings));
    }

    /** The settings beyond the domain's, on which the ranks must agree too. */
    Map<String, String> ownSettings() {
        Map<String, String> own = new HashMap<>(halo.asSettings());
        own.putAll(workload.asSettings());
        own.remove(Key.REPORT.key());
        return own;
    }

    Result take(ActorDomain domain, PrintWriter out, PrintWriter terminal) {
        Cycles cycles = new Cycles(domain, domain.group(), halo, workload);
        out.print(Table.of(domain.setup()));
        out.flush();
        Cycles.Result result;
        try (TerminalProgress progress = new TerminalProgress(terminal)) {
            result = Interruption.allowDuring(() -> cycles.run(Interruption::isRequested, progress::show));
        }
        JobFigures figures = figures(domain, result.inStep());
        out.print(Table.of(domain.setup(), figures, result.outcome()));
        out.flush();
        return new Result(
                new Report(domain.setup(), result.outcome(), figures, asRun(domain.setup()), Environment.describe()),
                result.failure(),
                result.inStep());
    }

    static JobFigures figures(ActorDomain domain, boolean ranksInStep) {
        if (!ranksInStep) {
            return new JobFigures(List.of(domain.figures()));
        }
        List<byte[]> all = domain.group().allGather(domain.figures().toBytes(), "gathering the figures");
        // Only rank 0 shows them, and each rank's histograms take some megabytes once decoded.
        return new JobFigures(all.stream()
                .limit(domain.rank() == 0 ? all.size() : 1)
                .map(Figures::fromBytes)
                .toList());
    }

    /** Settings that, saved as a file, give this run again. */
    private Map<String, String> asRun(Setup setup) {
        Map<String, String> all = ownSettings();
        all.putAll(Execution.from(settings).asSettings());
        all.put(
                Key.DIVIDE.key(),
                setup.decomposition()
                        .parts()
                        .toString(setup.decomposition().grid().axes()));
        if (setup.ranks().size() > 1) {
            all.put(Key.RANKS.key(), Integer.toString(setup.ranks().size()));
        }
        return all;
    }
}
