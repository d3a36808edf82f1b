package dev.halocline.transport;

import dev.halocline.config.Execution;
import dev.halocline.config.Key;
import dev.halocline.config.MpiSettings;
import dev.halocline.config.Sources;
import dev.halocline.config.TransportChoice;
import dev.halocline.gpu.Device;
import dev.halocline.mesh.RefusedException;
import dev.halocline.metrics.Meters;
import dev.halocline.transport.mock.MockTransport;
import dev.halocline.transport.mpi.DirectTransport;
import dev.halocline.transport.mpi.Launch;
import dev.halocline.transport.mpi.World;
import dev.halocline.transport.staged.StagedTransport;

/** Which transport a job uses, and why. It is never {@code AUTO}, and is the same on all ranks. */
public record TransportSelection(TransportChoice transport, String reason) {
    /** Starts MPI if the job needs it, after refusing the settings that would have no effect in this job. */
    public static Ranks join(Sources settings, Execution execution) {
        int size = Launch.of(System.getenv()).size();
        if (execution.ranks().orElse(size) != size) {
            throw new RefusedException(
                    "%s does not match this job, which has %d. Leave it out, or start the program with halocline exec."
                            .formatted(settings.describe(Key.RANKS), size));
        }
        TransportChoice asked = execution.transport();
        if (size == 1 && (asked == TransportChoice.AUTO || asked == TransportChoice.MOCK)) {
            MpiSettings.cause(settings).ifPresent(key -> {
                throw new RefusedException(
                        "%s has no effect on the mock transport. Add --ranks, or --transport direct or staged."
                                .formatted(settings.describe(key)));
            });
            return Ranks.alone();
        }
        if (asked == TransportChoice.MOCK) {
            throw new RefusedException(
                    "%s delivers inside one process, and this job has %d ranks. Use auto, direct or staged, or one rank."
                            .formatted(settings.describe(Key.TRANSPORT), size));
        }
        execution.mock().cause().ifPresent(key -> {
            throw new RefusedException(
                    "%s acts on the mock transport, and this job has %d ranks. Leave it out, or use one rank."
                            .formatted(settings.describe(key), size));
        });
        return Ranks.of(World.join(execution.mpi()), execution.timeout());
    }

    public static TransportSelection choose(Execution execution, Ranks ranks) {
        if (execution.mpi().trusted()) {
            return new TransportSelection(TransportChoice.DIRECT, "trusted without proof, by --trust-mpi");
        }
        if (execution.transport() != TransportChoice.AUTO) {
            return new TransportSelection(execution.transport(), "asked for");
        }
        return ranks.size() == 1
                ? new TransportSelection(TransportChoice.MOCK, "one process")
                : new TransportSelection(TransportChoice.STAGED, "several ranks, and staging works with any MPI");
    }

    public Transport open(Execution execution, Ranks ranks, Device device, Meters meters) {
        if (transport == TransportChoice.MOCK) {
            return new MockTransport(device, execution.mock(), meters);
        }
        Transport direct =
                new DirectTransport(ranks.world().orElseThrow(), execution.mpi().mode(), meters);
        return transport == TransportChoice.DIRECT ? direct : new StagedTransport(direct, device, meters);
    }
}
