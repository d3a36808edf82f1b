package dev.halocline.actors;

import dev.halocline.Boundary;
import dev.halocline.Combine;
import dev.halocline.DeviceKind;
import dev.halocline.Domain;
import dev.halocline.ElementType;
import dev.halocline.Elements;
import dev.halocline.Exchange;
import dev.halocline.Field;
import dev.halocline.JobFailedException;
import dev.halocline.Kernel;
import dev.halocline.Reduction;
import dev.halocline.State;
import dev.halocline.Step;
import dev.halocline.Storage;
import dev.halocline.Strided;
import dev.halocline.Subdomain;
import dev.halocline.config.MemoryChoice;
import dev.halocline.gpu.DeviceException;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Face;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.RefusedException;
import dev.halocline.mesh.Stencil;
import dev.halocline.mesh.plan.FieldShape;
import dev.halocline.metrics.Figures;
import dev.halocline.metrics.Setup;
import dev.halocline.metrics.Stretches;
import dev.halocline.transport.Ranks;
import dev.halocline.transport.SelectedTransport;
import dev.halocline.transport.TransportException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A domain whose subdomains are actors. Beyond the public API, it shows the command what it chose and measured. */
public final class ActorDomain implements Domain {
    private final Platform platform;
    private final Declarations declarations;
    private final Resources resources;
    private final Actors actors;
    private final Preparation preparation;
    private final AtomicBoolean inUse = new AtomicBoolean();
    private final FieldFiles files;

    /** The exchanges that the program's own loop has started. */
    private StageList ownLoop;

    private @Nullable DeclaredReduction vote;
    private volatile boolean closed;

    private ActorDomain(Platform platform, OptionalLong cudaStream) {
        this.platform = platform;
        Setup setup = platform.setup();
        declarations = new Declarations(setup.decomposition().grid());
        ownLoop = new StageList(declarations);
        resources = new Resources(
                setup.decomposition(),
                platform.placement(),
                platform.placement().subdomainsOf(platform.ranks().rank()),
                declarations,
                platform.device(),
                platform.execution().handling(),
                platform.meters(),
                cudaStream.stream().mapToObj(platform.device()::adoptStream).findAny());
        actors = new Actors(
                resources,
                platform.transport(),
                platform.ranks(),
                setup.ranks().get(platform.ranks().rank()).threads(),
                platform.execution().timeout());
        preparation = new Preparation(resources, actors, platform);
        files = new FieldFiles(setup.decomposition().grid(), platform.device(), platform.ranks(), actors::run);
    }

    public static ActorDomain open(DomainRequest request) {
        try {
            return new ActorDomain(Platform.open(request), request.embedding().cudaStream());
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

    /** As {@link Meters#splitExchanges}. */
    public void splitExchanges(Consumer<Stretches> listener) {
        platform.meters().splitExchanges(listener);
    }

    public SelectedTransport transport() {
        return platform.transport();
    }

    /** Refuses on all ranks unless the arrays of some lists would fit, whose sizes only the program knows. */
    public void requireRoomForLists(String what, double bytesPerCell, String remedy) {
        double cells = resources.subdomains().stream()
                .mapToDouble(
                        each -> (double) resources.decomposition().box(each).cells())
                .sum();
        double bytes = cells * bytesPerCell * platform.execution().overallocation();
        platform.device().attachThread();
        MemoryCheck memory = new MemoryCheck(resources, platform.hostMates(), remedy);
        platform.ranks().doTogether("adding up memory", () -> memory.require(what, bytes, 0, 0));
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
    public Field field(String name, ElementType type, Ghost ghost, Axis... staggered) {
        return get(() -> declarations.field(name, type, DeclaredField.shape(grid(), type, ghost, staggered), Map.of()));
    }

    @Override
    public Field adopt(String name, ElementType type, Ghost ghost, IntFunction<Strided> memory, Axis... staggered) {
        return get(() -> {
            ownLoop.requireNoneInFlight();
            if (resources.handling().fields() != MemoryChoice.AUTO) {
                throw new RefusedException(
                        "--field-memory %s cannot apply to the field %s, whose memory is the program's own. Leave it out."
                                .formatted(resources.handling().fields(), name));
            }
            platform.device().attachThread();
            FieldShape dense = DeclaredField.shape(grid(), type, ghost, staggered);
            Adoption adoption =
                    platform.ranks().together("adopting " + name, () -> Adoption.of(name, dense, memory, resources));
            return declarations.field(
                    name, type, dense.withLayouts(adoption.layouts()), Map.copyOf(adoption.addresses()));
        });
    }

    @Override
    public void boundary(Field field, Boundary boundary, Face... faces) {
        use(() -> declarations.boundary(field, boundary, faces));
    }

    @Override
    public Storage scratch(long bytes) {
        return get(() -> declarations.scratch(bytes));
    }

    @Override
    public Exchange exchange(Stencil stencil, Field... fields) {
        return get(() -> declarations.exchange(stencil, Optional.empty(), fields));
    }

    @Override
    public Exchange exchange(Stencil stencil, Ghost layers, Field... fields) {
        return get(() -> declarations.exchange(stencil, Optional.of(layers.on(grid())), fields));
    }

    @Override
    public Exchange reverse(Exchange exchange, Combine combine) {
        return get(() -> declarations.reverse(exchange, combine));
    }

    @Override
    public Elements elements(String name) {
        GrowingMemory.Source memory = new GrowingMemory.Source(
                platform.device(), resources.handling(), platform.execution().overallocation());
        return declare(() ->
                declarations.elements(new DeclaredElements(Objects.requireNonNull(name), this, resources, memory)));
    }

    /** Makes a declaration about a list, which an exchange in flight could be reading. */
    <T> T declare(Supplier<T> declaration) {
        return get(() -> {
            ownLoop.requireNoneInFlight();
            return declaration.get();
        });
    }

    /** Has every subdomain go through a stage that is not a step. */
    void runAside(Stage stage) {
        use(() -> {
            prepare();
            actors.run(new Program(List.of(stage), 1, true));
        });
    }

    @Override
    public Reduction reduction(Combine combine) {
        return get(() -> declarations.reduction(combine));
    }

    @Override
    public <T> State<T> state(Function<Subdomain, T> factory) {
        return get(() -> new DeclaredState<>(declarations, Objects.requireNonNull(factory)));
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
        use(() -> runSteps(StageList.whole(declarations, step).repeated(times), false));
    }

    @Override
    public void warmUp(long times, Step step) {
        use(() -> runSteps(StageList.whole(declarations, step).repeated(times), true));
    }

    @Override
    public long repeatUntil(Predicate<Subdomain> condition, long limit, Step step) {
        return get(() -> {
            if (vote == null) {
                vote = declarations.reduction(Combine.MIN);
            }
            LongAdder votes = new LongAdder();
            Predicate<Subdomain> counted = subdomain -> {
                votes.increment();
                return condition.test(subdomain);
            };
            runSteps(StageList.whole(declarations, step).until(counted, vote).repeated(limit), false);
            return votes.sum() / resources.subdomains().size();
        });
    }

    @Override
    public void start(Exchange exchange) {
        use(() -> {
            StageList next = ownLoop.start(exchange);
            if (preparation.isBehind()) {
                ownLoop.inFlight().ifPresent(other -> {
                    throw new RefusedException(
                            "Something has been declared since %s started, and cannot be set up while that is in flight. Make all fields, exchanges and reductions before the first start."
                                    .formatted(other));
                });
                prepare();
            }
            runAlone(next);
        });
    }

    @Override
    public void finish(Exchange exchange) {
        use(() -> runAlone(ownLoop.finish(exchange)));
    }

    private void runAlone(StageList stage) {
        platform.publication().onSteps(false);
        actors.run(stage.alone());
        ownLoop = stage.continued();
    }

    private void runSteps(Program program, boolean warmingUp) {
        prepare();
        platform.publication().onSteps(warmingUp);
        actors.run(program);
    }

    @Override
    public void forEach(Consumer<Subdomain> action) {
        use(() -> {
            prepare();
            actors.run(Program.once(action));
        });
    }

    @Override
    public void load(Field field, Path file) {
        use(() -> files.load(prepared(field), file));
    }

    @Override
    public void save(Field field, Path file) {
        use(() -> {
            ownLoop.requireNoneInFlight();
            DeclaredField own = declarations.own(field);
            // A later declaration that is refused must not cost the program its results.
            files.save(preparation.hasAllocated(own) ? own : prepared(own), file);
        });
    }

    private DeclaredField prepared(Field field) {
        DeclaredField own = declarations.own(field);
        prepare();
        return own;
    }

    private void prepare() {
        ownLoop.requireNoneInFlight();
        preparation.catchUp();
    }

    @Override
    public void close() {
        if (!closed) {
            use(() -> {
                if (ownLoop.inFlight().isPresent()) {
                    actors.onEscaped(new RefusedException("The domain was closed with an exchange in flight."));
                    platform.ranks().markFailed();
                }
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
