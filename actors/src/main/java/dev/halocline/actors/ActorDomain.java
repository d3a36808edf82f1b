package dev.halocline.actors;

import dev.halocline.DeviceKind;
import dev.halocline.Domain;
import dev.halocline.ElementType;
import dev.halocline.Exchange;
import dev.halocline.Field;
import dev.halocline.JobFailedException;
import dev.halocline.Kernel;
import dev.halocline.Step;
import dev.halocline.Storage;
import dev.halocline.Subdomain;
import dev.halocline.gpu.DeviceException;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.RefusedException;
import dev.halocline.mesh.Stencil;
import dev.halocline.metrics.Figures;
import dev.halocline.metrics.Setup;
import dev.halocline.npy.NpyReader;
import dev.halocline.transport.Ranks;
import dev.halocline.transport.TransportException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A domain whose subdomains are actors. Beyond the public API, it shows the command what it chose and measured. */
public final class ActorDomain implements Domain {
    private final Platform platform;
    private final Declarations declarations = new Declarations();
    private final Resources resources;
    private final Actors actors;
    private final Preparation preparation;
    private final AtomicBoolean inUse = new AtomicBoolean();
    private volatile boolean closed;

    private ActorDomain(Platform platform) {
        this.platform = platform;
        Setup setup = platform.setup();
        resources = new Resources(
                setup.decomposition(),
                platform.placement(),
                platform.placement().subdomainsOf(platform.ranks().rank()),
                declarations,
                platform.device(),
                platform.meters());
        actors = new Actors(
                resources,
                platform.transport(),
                setup.ranks().get(platform.ranks().rank()).threads(),
                platform.execution().timeout());
        preparation = new Preparation(resources, actors, platform);
    }

    public static ActorDomain open(DomainRequest request) {
        try {
            return new ActorDomain(Platform.open(request));
        } catch (TransportException | DeviceException e) {
            throw new JobFailedException(String.valueOf(e.getMessage()), e);
        }
    }

    public Setup setup() {
        return platform.setup();
    }

    public Publication publication() {
        return platform.publication();
    }

    /** The job's processes, for a command's own agreements between steps. */
    public Ranks group() {
        return platform.ranks();
    }

    @Override
    public int rank() {
        return platform.ranks().rank();
    }

    @Override
    public int ranks() {
        return platform.ranks().size();
    }

    /** This rank's figures so far. Any thread may ask, also after a failure. */
    public Figures figures() {
        return platform.meters().figures();
    }

    @Override
    public Grid grid() {
        return resources.decomposition().grid();
    }

    @Override
    public int subdomains() {
        return resources.decomposition().count();
    }

    @Override
    public DeviceKind device() {
        return platform.device().isGpu() ? DeviceKind.CUDA : DeviceKind.CPU;
    }

    @Override
    public Field field(String name, ElementType type, Ghost ghost) {
        return get(() -> declarations.field(name, type, ghost.on(grid())));
    }

    @Override
    public Storage scratch(long bytes) {
        return get(() -> declarations.scratch(bytes));
    }

    @Override
    public Exchange exchange(Stencil stencil, Field... fields) {
        return get(() -> declarations.exchange(stencil, fields));
    }

    @Override
    public Kernel kernel(String ptx, String name) {
        return get(() -> {
            platform.device().attachThread();
            return declarations.kernel(platform.device().kernel(ptx, name));
        });
    }

    @Override
    public Step step() {
        return get(() -> new StageList(declarations));
    }

    @Override
    public void repeat(long times, Step step) {
        repeat(times, step, false);
    }

    @Override
    public void warmUp(long times, Step step) {
        repeat(times, step, true);
    }

    private void repeat(long times, Step step, boolean warmingUp) {
        use(() -> {
            Program program = StageList.program(declarations, step, times);
            preparation.catchUp();
            platform.publication().onSteps(warmingUp);
            actors.run(program);
        });
    }

    @Override
    public void forEach(Consumer<Subdomain> action) {
        use(() -> run(Program.once(action)));
    }

    @Override
    public void load(Field field, Path file) {
        use(() -> {
            DeclaredField target = declarations.own(field);
            preparation.catchUp();
            // Each rank reads the file for itself, and may find another there, or none.
            try (NpyReader array =
                    platform.ranks().together("opening " + file, () -> FieldLoader.open(file, target, grid()))) {
                run(Program.once(new FieldLoader(array, target, platform.device())::load));
            }
        });
    }

    private void run(Program program) {
        preparation.catchUp();
        actors.run(program);
    }

    @Override
    public void close() {
        if (!closed) {
            use(() -> {
                closed = true;
                boolean failed = actors.hasFailed();
                platform.close(actors.stop(), failed);
            });
        }
    }

    private void use(Runnable call) {
        var _ = get(() -> {
            call.run();
            return this;
        });
    }

    private <T> T get(Supplier<T> call) {
        if (closed) {
            throw new RefusedException("The domain is closed. Use it inside its try block, or open another.");
        }
        if (!inUse.compareAndSet(false, true)) {
            throw new RefusedException(
                    "The domain is in another call. Call it from one thread at a time, and never from a callback.");
        }
        try {
            return call.get();
        } catch (JobFailedException e) {
            platform.ranks().markFailed();
            throw e;
        } catch (TransportException | DeviceException e) {
            actors.onEscaped(e);
            platform.ranks().markFailed();
            throw new JobFailedException(String.valueOf(e.getMessage()), e);
        } finally {
            inUse.set(false);
        }
    }
}
