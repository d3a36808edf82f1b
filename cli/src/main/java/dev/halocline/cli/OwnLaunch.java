package dev.halocline.cli;

import dev.halocline.mesh.RefusedException;
import dev.halocline.transport.mpi.Launch;
import java.util.Optional;

/** How this process was started. */
final class OwnLaunch {
    private OwnLaunch() {}

    /** Empty if the launcher is one that Halocline refuses. */
    static Optional<Launch> find() {
        try {
            return Optional.of(Launch.of(System.getenv()));
        } catch (RefusedException _) {
            return Optional.empty();
        }
    }

    /** Only then does a command's standard output lead anywhere. */
    static boolean speaksForTheJob() {
        return find().map(Launch::rank).orElse(0) == 0;
    }

    static boolean isInAJob() {
        return Launch.of(System.getenv()).isInAJob();
    }
}
