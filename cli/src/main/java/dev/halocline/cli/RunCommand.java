package dev.halocline.cli;

import dev.halocline.JobFailedException;
import dev.halocline.actors.ActorDomain;
import dev.halocline.actors.DomainRequest;
import dev.halocline.cli.run.Cycles;
import dev.halocline.config.DeviceChoice;
import dev.halocline.config.Execution;
import dev.halocline.config.Halo;
import dev.halocline.config.Key;
import dev.halocline.config.Sources;
import dev.halocline.config.Workload;
import dev.halocline.metrics.Figures;
import dev.halocline.metrics.Outcome;
import dev.halocline.metrics.Report;
import dev.halocline.metrics.Setup;
import dev.halocline.metrics.Table;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.PrintWriter;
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
        Optional<OutputFile> report = workload.report()
                .map(path -> OutputFile.check(settings.describe(Key.REPORT), path, SettingFlags.configFile(spec)));
        PrintWriter out = spec.commandLine().getOut();

        try (ActorDomain domain = ActorDomain.open(
                new DomainRequest(halo.grid(), settings, DeviceChoice.AUTO, new SimpleMeterRegistry(), true))) {
            Cycles cycles = new Cycles(domain, halo, workload);
            out.print(Table.of(domain.setup()));
            out.flush();
            Cycles.Result result;
            try (TerminalProgress progress =
                    new TerminalProgress(spec.commandLine().getErr())) {
                result = Interruption.allowDuring(() -> cycles.run(Interruption::isRequested, progress::show));
            }
            Outcome outcome = result.outcome();
            Figures figures = domain.figures();
            out.print(Table.of(figures, outcome));
            out.flush();
            report.ifPresent(file -> file.write(new Report(
                            domain.setup(), outcome, figures, asRun(settings, domain.setup()), Environment.describe())
                    .toJson()));
            Optional<JobFailedException> failure = result.failure();
            if (failure.isPresent()) {
                throw failure.get();
            }
        }
    }

    /** Settings that, saved as a file, give this run again. */
    private static Map<String, String> asRun(Sources settings, Setup setup) {
        Map<String, String> all = new HashMap<>(Halo.from(settings).asSettings());
        all.putAll(Execution.from(settings).asSettings());
        all.putAll(Workload.from(settings).asSettings());
        all.remove(Key.REPORT.key());
        all.put(
                Key.DIVIDE.key(),
                setup.decomposition()
                        .parts()
                        .toString(setup.decomposition().grid().axes()));
        return all;
    }
}
