package dev.halocline.actors;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import dev.halocline.JobFailedException;
import dev.halocline.gpu.Event;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Owns one subdomain's memory, and takes it through a program's stages as far as its neighbours allow. */
final class SubdomainActor {
    sealed interface Command {}

    /** Allocates new storage, and the buffers of new exchanges, which it shows to {@code joined} for the transport. */
    record Extend(List<DeclaredStorage> storage, List<Assignment> exchanges, Consumer<List<SubdomainExchange>> joined)
            implements Command {}

    record Run(Program program) implements Command {}

    /** Ends the wait of a dispatch, a drain, a reduction or a barrier. */
    enum Resume implements Command {
        INSTANCE
    }

    /** Ends the wait at a meeting, and the program with it: some subdomain's lists were refused. */
    enum GiveUp implements Command {
        INSTANCE
    }

    /** News of one exchange. It may come in any state: a neighbour can be a turn, and so a program, ahead. */
    sealed interface News extends Command {
        int exchange();
    }

    /** A neighbour's fields may be read, once {@code written} is done, until they are {@link Returned}. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared, and one array serves every turn.
    record Lent(
            int exchange,
            long turn,
            int lender,
            long[] fields,
            @Nullable Event written) implements News {}

    record Returned(int exchange, int borrower) implements News {}

    record Arrived(int exchange, BitSet links, Event ready) implements News {}

    record Sent(int exchange) implements News {}

    record CopyWhatIsThere(int exchange) implements News {}

    record Copied(int exchange, Route route) implements News {}

    private static final Program NOTHING = new Program(List.of(), 0, false);

    private final ActorRef<Command> self;
    private final int port;
    private final Resources resources;
    private final Wiring wiring;
    private final SubdomainAccess subdomain;
    private final SubdomainMemory memory;
    private final List<SubdomainExchange> exchanges = new ArrayList<>();

    private Program program = NOTHING;
    private long passes;
    private int nextStage;

    /** The exchange whose news may let the program go on, while the actor is in its {@code finish}. */
    private @Nullable SubdomainExchange finishing;

    /** The actor for the subdomain at this place among those of the process. */
    static Behavior<Command> create(int port, Resources resources, Wiring wiring) {
        return Behaviors.setup(context ->
                Behaviors.receiveMessage(new SubdomainActor(context.getSelf(), port, resources, wiring)::receive));
    }

    private SubdomainActor(ActorRef<Command> self, int port, Resources resources, Wiring wiring) {
        this.self = self;
        this.port = port;
        this.resources = resources;
        this.wiring = wiring;
        subdomain = new SubdomainAccess(resources.subdomains().get(port), resources);
        memory = subdomain.memory();
    }

    private Behavior<Command> receive(Command command) {
        try {
            switch (command) {
                case News news -> onNews(news);
                case Resume _ -> onResume();
                case GiveUp _ -> onGiveUp();
                case Run run -> onRun(run.program());
                case Extend extend -> onExtend(extend);
            }
            return Behaviors.same();
        } catch (Throwable e) { // Errors too: a user's failed assertion must reach the caller.
            String where = "Subdomain %s failed at step %d: "
                    .formatted(resources.decomposition().name(subdomain.index()), subdomain.step());
            wiring.watchdog().fail(new JobFailedException(where + Watchdog.describe(e), e));
            return Behaviors.ignore();
        }
    }

    private void onExtend(Extend extend) {
        extend.storage().forEach(memory::allocate);
        List<SubdomainExchange> joined = extend.exchanges().stream()
                .map(assignment -> new SubdomainExchange(assignment, resources, wiring))
                .toList();
        exchanges.addAll(joined);
        extend.joined().accept(joined);
        wiring.supervisor().tell(Supervisor.Finished.INSTANCE);
    }

    private void onRun(Program next) {
        program = next;
        passes = 0;
        nextStage = 0;
        memory.onProgramsTurn();
        advance();
    }

    private void onResume() {
        wiring.watchdog().goesOn(port);
        advance();
    }

    private void onGiveUp() {
        passes = program.times();
        onResume();
    }

    private void onNews(News news) {
        SubdomainExchange exchange = exchanges.get(news.exchange());
        switch (news) {
            case Lent loan -> exchange.local().onLent(loan);
            case Returned returned -> exchange.local().onReturned(returned.borrower());
            case Arrived arrived -> exchange.buffered().onArrived(arrived.links(), arrived.ready());
            case Sent _ -> exchange.buffered().onSent();
            case CopyWhatIsThere _ -> exchange.copyWhatIsThere();
            case Copied copied -> exchange.onCopied(copied.route());
        }
        exchange.advance();
        if (exchange.equals(finishing)) {
            advance();
        }
    }

    /** Runs stages until one has to wait. */
    private void advance() {
        List<Stage> stages = program.stages();
        for (; passes < program.times(); passes++, nextStage = 0) {
            while (nextStage < stages.size()) {
                if (!perform(stages.get(nextStage++))) {
                    return;
                }
            }

            if (wiring.watchdog().hasFailed()) {
                return;
            }
        }
        if (!program.drains() || drain()) {
            program = NOTHING;
            wiring.supervisor().tell(Supervisor.Finished.INSTANCE);
        }
    }

    private void countStep() {
        subdomain.countStep();
        if (port == 0) {
            resources.meters().countCycle();
        }
    }

    /** Returns whether the next stage may follow at once. */
    private boolean perform(Stage stage) {
        switch (stage) {
            case Stage.Task task -> subdomain.run(task.action());
            case Stage.CountStep _ -> countStep();
            case Stage.StopIf stop -> passes = stop.reduction().value() != 0 ? program.times() - 1 : passes;
            case Stage.Reduce reduce -> {
                reduce(reduce.reductions());
                return false;
            }
            case Stage.SkipUnless skip ->
                nextStage += skip.test().test(skip.reduction().value()) ? 0 : skip.stages();
            case Stage.Meet meet -> {
                return meet(meet);
            }
            case Stage.Swap swap -> memory.swap(swap.first(), swap.second());
            case Stage.Start start -> exchanges.get(start.exchange().index()).start(memory);
            case Stage.Dispatch dispatch -> {
                return dispatch(exchanges.get(dispatch.exchange().index()));
            }
            case Stage.Finish finish -> {
                return finish(exchanges.get(finish.exchange().index()), finish.betweenBarriers());
            }
            case Stage.Drain _ -> {
                return drain();
            }
            case Stage.Barrier barrier -> {
                wiring.supervisor().tell(new Supervisor.AtBarrier(barrier));
                return false;
            }
        }
        return true;
    }

    private void reduce(List<DeclaredReduction> reductions) {
        double[] shares = new double[reductions.size()];
        Arrays.setAll(shares, i -> subdomain.contributions().take(reductions.get(i)));
        wiring.watchdog().waits(port, subdomain.step(), wiring.reducer());
        wiring.progress().tell(new ProgressActor.Offer(port, self, reductions, shares));
    }

    private boolean meet(Stage.Meet stage) {
        AtomicReference<Meetings.@Nullable Visit> reason = new AtomicReference<>();
        subdomain.run(access -> reason.setPlain(stage.reason().apply(access)));
        Meetings.Visit visit = reason.getPlain();
        if (visit != null) {
            wiring.watchdog().waits(port, subdomain.step(), wiring.meetings());
            wiring.progress().tell(new ProgressActor.Meet(port, self, visit));
        }
        return visit == null;
    }

    private boolean dispatch(SubdomainExchange exchange) {
        if (!exchange.needsDispatch()) {
            return true;
        }
        wiring.watchdog().waits(port, subdomain.step(), exchange);
        wiring.progress().tell(new ProgressActor.Flush(self));
        return false;
    }

    private boolean finish(SubdomainExchange exchange, boolean betweenBarriers) {
        if (exchange.tryFinish(betweenBarriers)) {
            finishing = null;
            wiring.watchdog().goesOn(port);
            exchange.fillWalls(subdomain);
            return true;
        }
        if (finishing == null) {
            finishing = exchange;
            wiring.watchdog().waits(port, subdomain.step(), exchange);
        }
        nextStage--;
        return false;
    }

    private boolean drain() {
        Event drained = memory.drain();
        if (drained != null) {
            wiring.progress().tell(new ProgressActor.Watch(drained, self, Resume.INSTANCE));
        }
        return drained == null;
    }
}
