package dev.halocline.transport.probe;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Ends a process together with all that it started. */
public final class ProcessTree {
    private ProcessTree() {}

    /**
     * SIGTERM lets an mpirun end its processes on other hosts, and SIGKILL ends what is stuck. Returns once the process
     * has exited, even to a thread that is interrupted.
     */
    public static void end(Process process, Duration beforeKill) {
        if (process.isAlive()) {
            List<ProcessHandle> all = Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                    .toList();
            all.forEach(ProcessHandle::destroy);
            process.onExit()
                    .completeOnTimeout(process, beforeKill.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            all.forEach(ProcessHandle::destroyForcibly);
            process.onExit().join();
        }
    }
}
