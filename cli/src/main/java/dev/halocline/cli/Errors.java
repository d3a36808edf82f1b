package dev.halocline.cli;

import dev.halocline.JobFailedException;
import dev.halocline.config.Spelling;
import dev.halocline.gpu.DeviceException;
import dev.halocline.mesh.RefusedException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever ends a command into one message and an exit status. */
final class Errors {
    static final int FAILED = 1;
    static final int REFUSED = 2;

    private Errors() {}

    static int report(Throwable thrown, boolean verbose, PrintWriter err) {
        err.println("halocline: "
                + switch (thrown) {
                    case RefusedException _, JobFailedException _, DeviceException _, UncheckedIOException _ ->
                        thrown.getMessage();
                    case OutOfMemoryError _ ->
                        "Java ran out of memory (%s). Use fewer subdomains or narrower ghosts, or a larger -Xmx in HALOCLINE_JAVA_OPTS."
                                .formatted(thrown.getMessage());
                    default -> "internal error: %s. Add --verbose to see where.".formatted(thrown);
                });
        if (verbose) {
            thrown.printStackTrace(err);
        }
        return thrown instanceof RefusedException ? REFUSED : FAILED;
    }

    static int reportUsage(ParameterException mistake, PrintWriter err) {
        CommandSpec command = mistake.getCommandLine().getCommandSpec();
        String what = mistake instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getUnmatched().isEmpty()
                ? unknown(unmatched.getUnmatched().getFirst(), command)
                : mistake.getMessage() + ".";
        err.printf("halocline: %s See %s --help.%n", what, command.qualifiedName());
        return REFUSED;
    }

    private static String unknown(String typed, CommandSpec command) {
        if (!command.subcommands().isEmpty()) {
            return typed.startsWith("-")
                    ? "%s needs a command before it, such as run.".formatted(typed)
                    : "%s is not a command. Did you mean %s?"
                            .formatted(
                                    typed,
                                    Spelling.nearest(
                                            typed, command.subcommands().keySet()));
        }
        if (!typed.startsWith("-")) {
            return "%s has no flag before it. Put its flag there, such as --grid, or leave it out.".formatted(typed);
        }
        String flag = typed.replaceFirst("=.*", "");
        List<String> flags = command.options().stream()
                .flatMap(option -> Arrays.stream(option.names()))
                .filter(name -> name.startsWith("--"))
                .toList();
        return SettingFlags.isSetting(flag)
                ? "%s has no effect on %s. Leave it out.".formatted(flag, command.name())
                : "%s is not a flag of %s. Did you mean %s?"
                        .formatted(flag, command.name(), Spelling.nearest(flag, flags));
    }
}
