package dev.halocline.actors;

import akka.actor.typed.ActorRef;
import dev.halocline.actors.SubdomainActor.Copied;
import dev.halocline.actors.SubdomainActor.CopyWhatIsThere;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.Event;
import dev.halocline.gpu.Stream;
import dev.halocline.mesh.plan.Layout;
import dev.halocline.mesh.plan.SubdomainPlan;
import dev.halocline.metrics.Lane;
import dev.halocline.metrics.Meters;
import dev.halocline.metrics.Phase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes one subdomain through the turns of one exchange, on both routes. Only its actor calls it. */
final class SubdomainExchange implements Watchdog.Awaited {
    private final DeclaredExchange exchange;
    private final Stream stream;
    private final Meters meters;
    private final Lane lane;
    private final Wiring wiring;
    private final ActorRef<SubdomainActor.Command> actor;
    private final @Nullable BufferedRoute buffered;
    private final @Nullable LocalRoute local;
    private final List<Route> routes = new ArrayList<>(2);
    private final long[] fields;
    private final List<Walls.Pass> walls;
    private final long[] wallSlots;
    private int messages;
    private long sentBytes;
    private long ghostBytes;
    private final boolean hasSomeoneToWaitFor;

    /** The time in this exchange's stages, and the part of it in which the actor had nothing but halos to wait for. */
    private final HostClock inStages = new HostClock((_, _) -> {});

    private final HostClock waiting;
    private long turn = -1;
    private boolean finishing;
    private boolean dispatched;
    private boolean copyScheduled;

    SubdomainExchange(Assignment assignment, Resources resources, Wiring wiring) {
        SubdomainPlan plan = assignment.plan();
        Device device = resources.device();
        exchange = assignment.exchange();
        stream = device.stream(Stream.Priority.HIGH);
        meters = resources.meters();
        lane = meters.lane(assignment.subdomain());
        waiting = new HostClock((began, nanos) -> lane.trace(Phase.WAIT, began, nanos));
        this.wiring = wiring;
        actor = wiring.subdomain().apply(assignment.subdomain());
        // Packing comes first, so that the messages travel during the local copy.
        buffered = plan.links().isEmpty() ? null : add(new BufferedRoute(assignment, resources, stream, lane, wiring));
        local = plan.localNeighbours().isEmpty()
                ? null
                : add(new LocalRoute(assignment, resources, stream, lane, wiring));
        fields = new long[exchange.members().size()];
        walls = assignment.walls();
        wallSlots = new long[fields.length + 1];
        messages = plan.links().size();
        sentBytes = plan.pack().bytes();
        ghostBytes = plan.unpack().bytes() + plan.localCopy().bytes();
        hasSomeoneToWaitFor =
                messages > 0 || plan.localNeighbours().stream().anyMatch(other -> other != assignment.subdomain());
    }

    private <R extends Route> R add(R route) {
        routes.add(route);
        return route;
    }

    BufferedRoute buffered() {
        return Objects.requireNonNull(buffered);
    }

    /** Takes the links of a list that has changed, between turns. */
    void relink(int[] neighbours, long sent, long received) {
        buffered().relink(neighbours);
        messages = neighbours.length;
        sentBytes = sent;
        ghostBytes = received;
    }

    LocalRoute local() {
        return Objects.requireNonNull(local);
    }

    void start(SubdomainMemory memory) {
        inStages.resume();
        turn++;
        lane.beginTurn();
        dispatched = buffered == null;
        for (int field = 0; field < fields.length; field++) {
            fields[field] = Layout.slot(memory.of(exchange.members().get(field)).address());
        }
        // The subdomain's kernels may still be writing the fields, or reading the old ghosts.
        Event written = memory.afterKernels();
        if (written != null) {
            stream.await(written);
        }
        for (Route route : routes) {
            route.start(turn, fields, written);
        }
        advance();
        inStages.pause();
    }

    /** Whether the transport may not have this turn's messages yet. It says so once a turn. */
    boolean needsDispatch() {
        boolean needed = !dispatched;
        dispatched = true;
        return needed;
    }

    /** Copies the halos that are there. Call it after any news of a route. */
    void advance() {
        for (Route route : routes) {
            IncomingHalos incoming = route.incoming();
            if (!incoming.canCopy()) {
                continue;
            }
            if (!incoming.isMissingAny()) {
                copy(route);
            } else if (!copyScheduled) {
                // Neighbours that are ready to run get to offer theirs first: one copy costs less than several.
                copyScheduled = true;
                wiring.dispatcher().execute(() -> actor.tell(new CopyWhatIsThere(exchange.index())));
            }
        }
        waiting.setRunning(finishing && isMissingHalos());
    }

    void copyWhatIsThere() {
        copyScheduled = false;
        for (Route route : routes) {
            if (route.incoming().canCopy()) {
                copy(route);
            }
        }
    }

    private void copy(Route route) {
        waiting.pause();
        Event done = route.incoming().copy();
        if (done.isDone()) {
            onCopied(route);
        } else {
            wiring.progress().tell(new ProgressActor.Watch(done, actor, new Copied(exchange.index(), route)));
        }
    }

    void onCopied(Route route) {
        route.onCopied(route.incoming().copied());
    }

    private boolean isMissingHalos() {
        return (buffered != null && buffered.incoming().isMissingAny())
                || (local != null && local.incoming().isMissingAny());
    }

    /** Ends the turn and records it, if it is complete. Until it has returned true, the actor is in {@code finish}. */
    boolean tryFinish(boolean betweenBarriers) {
        inStages.resume();
        finishing = (buffered != null && !buffered.isComplete()) || (local != null && !local.isComplete());
        waiting.setRunning(finishing && isMissingHalos());
        if (finishing) {
            return false;
        }
        long nanos = inStages.take();
        if (!betweenBarriers) {
            meters.recordExchange(nanos);
        }
        if (hasSomeoneToWaitFor) {
            lane.record(Phase.WAIT, waiting.take());
        }
        for (Route route : routes) {
            route.record();
        }
        meters.countHalos(messages, sentBytes, ghostBytes);
        return true;
    }

    /** Fills the ghosts beyond the walls, once a turn has ended. It is the subdomain's own work, on its own stream. */
    void fillWalls(SubdomainAccess subdomain) {
        for (Walls.Pass pass : walls) {
            if (pass.table() != null) {
                System.arraycopy(fields, 0, wallSlots, 0, fields.length);
                wallSlots[fields.length] = pass.constants();
                subdomain.memory().copy(pass.table(), wallSlots);
            }
            pass.custom().forEach(subdomain::run);
        }
    }

    private Optional<Route.Debt> debt() {
        return routes.stream().flatMap(route -> route.debt().stream()).max(Comparator.comparing(Route.Debt::isHalo));
    }

    @Override
    public boolean lacksHalo() {
        return debt().map(Route.Debt::isHalo).orElse(false);
    }

    @Override
    public String describe(Resources resources) {
        return debt().map(debt -> debt.isHalo()
                                ? "the halo from its neighbour, subdomain " + resources.name(debt.neighbour())
                                : "its neighbour, subdomain " + resources.name(debt.neighbour()) + ", to take its halo")
                        .orElse("its own halos to be sent or copied")
                + ", in " + exchange;
    }
}
