package dev.halocline.cli.sweep;

import dev.halocline.transport.probe.ProcessTree;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A process that is run to its end. Its output goes to no pipe, which a stuck mpirun would hold open. */
final class Child {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration BEFORE_KILL = Duration.ofSeconds(5);

    private Child() {}

    /** Returns its exit status. Once it is no longer wanted, it and all that it started get SIGTERM, then SIGKILL. */
    static int run(List<String> command, Path errors, BooleanSupplier wanted) throws IOException {
        Process process = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(errors.toFile())
                .start();
        process.getOutputStream().close();
        try {
            while (!process.waitFor(POLL)) {
                if (!wanted.getAsBoolean()) {
                    ProcessTree.end(process, BEFORE_KILL);
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            process.toHandle().destroyForcibly();
        }
        return process.onExit().join().exitValue();
    }
}
