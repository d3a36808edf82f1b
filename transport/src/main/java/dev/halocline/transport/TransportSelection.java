package dev.halocline.transport;

import dev.halocline.config.Execution;
import dev.halocline.config.Key;
import dev.halocline.config.MemoryChoice;
import dev.halocline.config.MpiSettings;
import dev.halocline.config.Packing;
import dev.halocline.config.Sources;
import dev.halocline.config.TransportChoice;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.MemoryKind;
import dev.halocline.mesh.RefusedException;
import dev.halocline.metrics.Meters;
import dev.halocline.transport.mock.MockTransport;
import dev.halocline.transport.mpi.DirectTransport;
import dev.halocline.transport.mpi.Launch;
import dev.halocline.transport.mpi.World;
import dev.halocline.transport.probe.DatatypeProof;
import dev.halocline.transport.probe.Proof;
import dev.halocline.transport.probe.Proofs;
import dev.halocline.transport.probe.Speeds;
import dev.halocline.transport.staged.StagedTransport;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * Which transport a job uses, and why. It is never {@code AUTO}, and is the same on all ranks.
 *
 * @param contest present while both paths work, and the choice still waits for {@link #forMessages}
 */
public record TransportSelection(TransportChoice transport, String reason, Optional<Speeds> contest) {
    private TransportSelection(TransportChoice transport, String reason) {
        this(transport, reason, Optional.empty());
    }

    /** As {@link #join(Sources, Execution)}, or, given a program's communicator, the job of its ranks. */
    public static Ranks join(Sources settings, Execution execution, OptionalLong communicator) {
        if (communicator.isEmpty()) {
            return join(settings, execution);
        }
        Optional<Key> unfit = execution.transport() == TransportChoice.MOCK
                ? Optional.of(Key.TRANSPORT)
                : execution.mock().cause();
        if (unfit.isPresent()) {
            throw new RefusedException(
                    "%s is for the mock transport, and this program has its own communicator. Leave it out."
                            .formatted(settings.describe(unfit.get())));
        }
        return Ranks.of(World.borrow(execution.mpi(), communicator.getAsLong()), execution.timeout());
    }

    /** Starts MPI if the job needs it, after refusing the settings that would have no effect in this job. */
    public static Ranks join(Sources settings, Execution execution) {
        int size = Launch.of(System.getenv()).size();
        requireSize(settings, execution, size);
        TransportChoice asked = execution.transport();
        if (size == 1 && (asked == TransportChoice.AUTO || asked == TransportChoice.MOCK)) {
            MpiSettings.cause(settings).ifPresent(key -> {
                throw new RefusedException(
                        "%s has no effect on the mock transport. Add --ranks, or --transport direct or staged."
                                .formatted(settings.describe(key)));
            });
            return Ranks.alone();
        }
        requireRealTransport(settings, execution, size);
        return Ranks.of(World.join(execution.mpi()), execution.timeout());
    }

    /** Refuses what belongs to the mock transport, for a job that uses MPI. */
    public static void requireRealTransport(Sources settings, Execution execution, int size) {
        if (execution.transport() == TransportChoice.MOCK) {
            throw new RefusedException(
                    "%s delivers inside one process, and this job has %d ranks. Use auto, direct or staged, or one rank."
                            .formatted(settings.describe(Key.TRANSPORT), size));
        }
        execution.mock().cause().ifPresent(key -> {
            throw new RefusedException(
                    "%s acts on the mock transport, and this job has %d ranks. Leave it out, or use one rank."
                            .formatted(settings.describe(key), size));
        });
    }

    /** Refuses a {@code --ranks} that is not the size of the job. */
    public static void requireSize(Sources settings, Execution execution, int size) {
        if (execution.ranks().orElse(size) != size) {
            throw new RefusedException(
                    "%s does not match this job, which has %d. Leave it out, or start the program with halocline exec."
                            .formatted(settings.describe(Key.RANKS), size));
        }
    }

    /** All ranks call it. Only a job that might hand GPU memory to MPI needs a proof. */
    public static TransportSelection choose(Execution execution, Ranks ranks, Device device) {
        MemoryChoice seen = execution.handling().seenByMpi();
        MemoryKind kind = MemoryKind.ofGpu(seen);
        boolean onGpu = !seen.staysOnHost(device.isGpu());
        TransportSelection chosen =
                choose(execution, ranks.size(), onGpu, () -> new Proofs(execution.mpi(), kind).forJob(ranks));
        if (onGpu
                && execution.handling().packing() == Packing.DATATYPES
                && !execution.mpi().trusted()) {
            DatatypeProof.require(execution.mpi(), kind, ranks);
        }
        return chosen;
    }

    /**
     * Refuses what needs {@code direct}, unless the proof holds.
     *
     * @param onGpu whether the memory that {@code direct} would hand to MPI is a GPU's
     */
    public static TransportSelection choose(Execution execution, int ranks, boolean onGpu, Supplier<Proof> prover) {
        TransportChoice asked = execution.transport();
        if (execution.mpi().trusted()) {
            return new TransportSelection(TransportChoice.DIRECT, "trusted without proof, by --trust-mpi");
        }
        boolean unbuffered = execution.handling().packing() == Packing.DATATYPES;
        if (asked == TransportChoice.AUTO && ranks == 1 && !unbuffered) {
            return new TransportSelection(TransportChoice.MOCK, "one process");
        }
        if (asked == TransportChoice.AUTO && !onGpu) {
            return new TransportSelection(
                    TransportChoice.DIRECT, "the halos are in host memory, which every MPI can read");
        }
        if (asked == TransportChoice.MOCK || asked == TransportChoice.STAGED || !onGpu) {
            return new TransportSelection(asked, "asked for");
        }
        Proof proof = prover.get();
        if (asked == TransportChoice.AUTO && !unbuffered) {
            return new TransportSelection(
                    proof.holds() ? TransportChoice.DIRECT : TransportChoice.STAGED, proof.reason(), proof.speeds());
        }
        if (!proof.holds()) {
            throw new RefusedException(
                    "%s was asked for, but %s. Leave it out to stage the halos, or add --trust-mpi to go on without proof. %s"
                            .formatted(
                                    unbuffered ? "--packing datatypes" : "--transport direct",
                                    proof.reason(),
                                    proof.remedy()));
        }
        return new TransportSelection(TransportChoice.DIRECT, "asked for, and " + proof.reason());
    }

    /**
     * Settles a contest for the path on which the slowest rank would be faster. All ranks call it.
     *
     * @param messages for each of this rank's subdomains, the bytes that it sends on each link
     */
    public TransportSelection forMessages(Ranks ranks, List<List<Long>> messages) {
        if (contest.isEmpty()) {
            return this;
        }
        double bytes = largest(
                ranks,
                messages.stream()
                        .flatMap(List::stream)
                        .mapToDouble(Long::doubleValue)
                        .sum());
        double direct = largest(
                ranks, messages.stream().mapToDouble(contest.get()::directNanos).sum());
        double staged = largest(
                ranks, messages.stream().mapToDouble(contest.get()::stagedNanos).sum());
        return new TransportSelection(
                direct <= staged ? TransportChoice.DIRECT : TransportChoice.STAGED,
                String.format(
                        Locale.ROOT,
                        "%s; by its times, %,d bytes from a rank take %,.0f us direct and %,.0f us staged",
                        reason,
                        (long) bytes,
                        direct / 1e3,
                        staged / 1e3));
    }

    private static double largest(Ranks ranks, double mine) {
        return ranks.allGather(Double.toString(mine), "choosing the transport").stream()
                .mapToDouble(Double::parseDouble)
                .max()
                .orElseThrow();
    }

    public Transport open(Execution execution, Ranks ranks, Device device, Meters meters) {
        if (transport == TransportChoice.MOCK) {
            return new MockTransport(
                    device, execution.mock(), execution.handling().graphs(), meters);
        }
        World world = ranks.world().orElseThrow();
        if (device.isGpu()) {
            world.finaliseOn(device);
        }
        Transport direct = new DirectTransport(world, execution.mpi().mode(), execution.handling(), meters);
        return transport == TransportChoice.DIRECT ? direct : new StagedTransport(direct, device, meters);
    }
}
