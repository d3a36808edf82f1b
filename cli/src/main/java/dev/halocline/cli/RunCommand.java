package dev.halocline.cli;

import dev.halocline.actors.ActorDomain;
import dev.halocline.cli.run.Cycles;
import dev.halocline.config.Execution;
import dev.halocline.config.Halo;
import dev.halocline.config.Key;
import dev.halocline.config.Sources;
import dev.halocline.config.Workload;
import dev.halocline.metrics.Figures;
import dev.halocline.metrics.JobFigures;
import dev.halocline.metrics.Outcome;
import dev.halocline.metrics.OutputFile;
import dev.halocline.metrics.Report;
import dev.halocline.metrics.Setup;
import dev.halocline.metrics.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description = "Exchange halos for some cycles, check every ghost cell, and print the time of each phase.",
        modelTransformer = RunCommand.Flags.class)
final class RunCommand implements Runnable {
    static final class Flags implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            return SettingFlags.addTo(command, List.of(Key.values()));
        }
    }

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Override
    public void run() {
        Sources settings = SettingFlags.read(spec);
        Halo halo = Halo.from(settings);
        Workload workload = Workload.from(settings);
        Map<String, String> own = new HashMap<>(halo.asSettings());
        own.putAll(workload.asSettings());
        own.remove(Key.REPORT.key());
        CommandJob.run(spec, settings, halo.grid(), own, true, (domain, out) -> {
            Optional<OutputFile> report = domain.group()
                    .together(
                            "checking the report's place",
                            () -> workload.report()
                                    .filter(_ -> domain.rank() == 0)
                                    .map(path -> OutputFile.check(
                                            settings.describe(Key.REPORT), path, SettingFlags.configFile(spec))));
            Cycles cycles = new Cycles(domain, domain.group(), halo, workload);
            out.print(Table.of(domain.setup()));
            out.flush();
            Cycles.Result result;
            try (TerminalProgress progress =
                    new TerminalProgress(spec.commandLine().getErr())) {
                result = Interruption.allowDuring(() -> cycles.run(Interruption::isRequested, progress::show));
            }
            Outcome outcome = result.outcome();
            JobFigures figures = figures(domain, result.inStep());
            out.print(Table.of(domain.setup(), figures, outcome));
            out.flush();
            report.ifPresent(file -> file.write(new Report(
                            domain.setup(),
                            outcome,
                            figures,
                            asRun(own, settings, domain.setup()),
                            Environment.describe())
                    .toJson()));
            // A wrong ghost is known to all ranks, and rank 0 tells of it.
            result.failure().filter(_ -> domain.rank() == 0 || !result.inStep()).ifPresent(failure -> {
                throw failure;
            });
        });
    }

    private static JobFigures figures(ActorDomain domain, boolean ranksInStep) {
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
    private static Map<String, String> asRun(Map<String, String> own, Sources settings, Setup setup) {
        Map<String, String> all = new HashMap<>(own);
        all.putAll(Execution.from(settings).asSettings());
        all.put(
                Key.DIVIDE.key(),
                setup.decomposition()
                        .parts()
                        .toString(setup.decomposition().grid().axes()));
        return all;
    }
}
