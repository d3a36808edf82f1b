package dev.halocline.cli.sweep;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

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
        List<ProcessHandle> left = List.of(process.toHandle());
        try {
            while (!process.waitFor(POLL)) {
                if (!wanted.getAsBoolean()) {
                    left = Stream.concat(process.descendants(), left.stream()).toList();
                    left.forEach(ProcessHandle::destroy);
                    var _ = process.waitFor(BEFORE_KILL);
                    break;
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        left.forEach(ProcessHandle::destroyForcibly);
        return process.onExit().join().exitValue();
    }
}
