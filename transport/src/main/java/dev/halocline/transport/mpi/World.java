package dev.halocline.transport.mpi;

import dev.halocline.config.MpiBinding;
import dev.halocline.config.MpiSettings;
import dev.halocline.gpu.Device;
import dev.halocline.mesh.RefusedException;
import dev.halocline.transport.TransportException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * This process's MPI. Any thread may call it. All ranks make the same gathers in the same order, between steps, and a
 * gather that throws has {@link #markFailed marked the job failed}.
 */
public final class World {
    private static final int GATHER_TAG = 0;
    private static final int MEETING_TAG = 2;

    private static final Gate BORROWERS = new Gate();
    private static @Nullable World joined;
    private static @Nullable String failedStart;

    private final Launch launch;
    private final MpiBinding binding;
    private final Installation installation;
    private final String version;
    private final Gate gate;
    private final boolean borrowed;
    private final Communicators communicators;
    private final Ending ending;

    World(Binding binding, Launch launch, Installation installation, String version) {
        this(binding, launch, installation, version, Optional.empty());
    }

    /** @param shared the gate of an MPI that is not this world's to finalise */
    World(Binding binding, Launch launch, Installation installation, String version, Optional<Gate> shared) {
        gate = shared.orElseGet(Gate::new);
        borrowed = shared.isPresent();
        this.launch = launch;
        this.binding = binding instanceof JavaBinding ? MpiBinding.JAVA : MpiBinding.FOREIGN;
        this.installation = installation;
        this.version = version;
        communicators = new Communicators(binding.world());
        ending = new Ending(binding, launch, gate, communicators);
    }

    /** Initialises MPI the first time, which waits for all ranks. Without a launcher the job has one rank. */
    public static synchronized World join(MpiSettings settings) {
        if (failedStart != null) {
            throw new RefusedException(failedStart);
        }
        if (joined != null) {
            joined.requireSame(settings);
            return joined;
        }
        if (Borrowing.isStarted(settings)) {
            return borrow(settings, Borrowing.WORLD);
        }
        Startup startup = Startup.plan(settings, System.getenv());
        try {
            joined = startup.start();
        } catch (RuntimeException e) {
            // A process can neither unload MPI nor start it twice.
            failedStart = String.valueOf(e.getMessage());
            throw e;
        }
        joined.ending.watch();
        return joined;
    }

    /** The ranks of a program's own communicator, for one domain. It ends with {@link #leave}. */
    public static synchronized World borrow(MpiSettings settings, long communicator) {
        Gate shared = joined == null ? BORROWERS : joined.gate;
        shared.enter();
        try {
            return Borrowing.open(settings, communicator, shared);
        } finally {
            shared.leave();
        }
    }

    /** Frees the communicators of a borrowed world. One that Halocline started lasts until the process ends. */
    public void leave() {
        if (borrowed && gate.enterToCleanUp()) {
            try {
                communicators.freeAll();
            } finally {
                gate.leave();
            }
        }
    }

    private void requireSame(MpiSettings settings) {
        if (settings.binding() != MpiBinding.AUTO && settings.binding() != binding) {
            throw new RefusedException(
                    "--mpi-binding %s comes too late: this process has started MPI through the %s binding. Use one for all domains."
                            .formatted(settings.binding(), binding));
        }
        if (settings.home().isPresent()
                && !Installation.find(settings).library().equals(installation.library())) {
            throw new RefusedException(
                    "--mpi-home %s comes too late: this process has loaded %s. Use one for all domains."
                            .formatted(settings.home().get(), installation.library()));
        }
    }

    public int rank() {
        return launch.rank();
    }

    public int size() {
        return launch.size();
    }

    public int localRank() {
        return launch.localRank();
    }

    public int localSize() {
        return launch.localSize();
    }

    /** {@code java} or {@code foreign}. */
    public String binding() {
        return binding.toString();
    }

    /** The library's version and path, for people. */
    public String library() {
        return "%s (%s)".formatted(version, installation.library());
    }

    public Installation installation() {
        return installation;
    }

    /**
     * Each rank's bytes, in the order of the ranks.
     *
     * @param doing completes "Rank 1 did not answer rank 0 within 60 s while ..."
     * @throws TransportException at the timeout, naming the ranks that did not answer, or on an interrupt
     */
    public List<byte[]> allGather(byte[] mine, Optional<Duration> timeout, String doing) {
        return withMine(mine, parley(launch.others(), mine, timeout, doing));
    }

    /** As {@link #allGather} on rank 0. The others get an empty list, and wait only for rank 0. */
    public List<byte[]> gather(byte[] mine, Optional<Duration> timeout, String doing) {
        if (rank() == 0) {
            return withMine(mine, parley(launch.others(), new byte[0], timeout, doing));
        }
        parley(List.of(0), mine, timeout, doing);
        return List.of();
    }

    /**
     * Waits, with no limit, until all ranks are here. Unlike a gather it may be called where an exception could have
     * brought this rank alone: no other call takes its message for an answer.
     *
     * @throws TransportException if another rank turns out to be waiting for this one somewhere else
     */
    public void meet(String doing) {
        parley(
                MEETING_TAG,
                launch.others(),
                new byte[0],
                Optional.empty(),
                doing,
                parley -> communicators.unexpectedSender().ifPresent(sender -> {
                    if (!parley.hasHeardFrom(sender)) {
                        throw new TransportException(
                                "Rank %d was %s while rank %d was still waiting for it. All ranks must run the same steps."
                                        .formatted(rank(), doing, sender));
                    }
                }));
    }

    private List<byte[]> withMine(byte[] mine, Map<Integer, byte[]> answers) {
        SortedMap<Integer, byte[]> all = new TreeMap<>(answers);
        all.put(rank(), mine);
        return List.copyOf(all.values());
    }

    private Map<Integer, byte[]> parley(List<Integer> ranks, byte[] mine, Optional<Duration> timeout, String doing) {
        return parley(GATHER_TAG, ranks, mine, timeout, doing, _ -> {});
    }

    private Map<Integer, byte[]> parley(
            int tag,
            List<Integer> ranks,
            byte[] mine,
            Optional<Duration> timeout,
            String doing,
            Consumer<Parley> meanwhile) {
        if (ranks.isEmpty()) {
            return Map.of();
        }
        Patience patience = new Patience(timeout);
        try {
            if (!gate.tryEnter(patience.nanosLeft())) {
                throw new TransportException("Rank %d was still blocked in an earlier call to MPI after %s, while %s."
                        .formatted(rank(), patience, doing));
            }
            try {
                Parley parley = new Parley(communicators.control(), tag, ranks, mine);
                return parley.await(patience, doing, () -> meanwhile.accept(parley));
            } finally {
                gate.leave();
            }
        } catch (InterruptedException e) {
            markFailed();
            Thread.currentThread().interrupt();
            throw new TransportException("Rank %d was interrupted while %s.".formatted(rank(), doing), e);
        } catch (TransportException e) {
            markFailed();
            throw e;
        }
    }

    /**
     * Says that the job cannot end well, so MPI is not finalised. On several ranks MPI can then no longer be used, and
     * a process that has not exited four seconds later is ended with status 1.
     */
    public void markFailed() {
        ending.markFailed();
    }

    public boolean hasFailed() {
        return ending.hasFailed();
    }

    /** Promises that the caller will call {@link #finish}, so that the JVM's exit leaves MPI usable by other hooks. */
    public void finishExplicitly() {
        ending.leaveToCaller();
    }

    /** Has the thread that finalises MPI make a GPU's context current, in which MPI frees what it holds there. */
    public void finaliseOn(Device gpu) {
        ending.finaliseAfter(gpu::attachThread);
    }

    /**
     * Waits until all ranks are done, and finalises MPI. Does nothing a second time, or if the job has failed, as it has
     * if an exchange is still under way.
     *
     * @throws TransportException if another rank turns out to be waiting for this one
     */
    public void finish() {
        if (!borrowed) {
            ending.finish();
        }
    }

    Gate gate() {
        return gate;
    }

    Communicators communicators() {
        return communicators;
    }
}
