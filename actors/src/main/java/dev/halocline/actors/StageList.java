package dev.halocline.actors;

import dev.halocline.Exchange;
import dev.halocline.Field;
import dev.halocline.Step;
import dev.halocline.Subdomain;
import dev.halocline.mesh.RefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** A step as it is built. Each misuse is refused by the call that makes it. */
final class StageList implements Step {
    private final Declarations declarations;
    private final List<Stage> stages;
    private final List<DeclaredExchange> inFlight;

    StageList(Declarations declarations) {
        this(declarations, List.of(), List.of());
    }

    private StageList(Declarations declarations, List<Stage> stages, List<DeclaredExchange> inFlight) {
        this.declarations = declarations;
        this.stages = stages;
        this.inFlight = inFlight;
    }

    /** Turns a step into a program, if it is whole and of this domain. */
    static Program program(Declarations declarations, Step step, long times) {
        if (!(step instanceof StageList list) || !list.declarations.equals(declarations)) {
            throw new RefusedException("This domain did not make the step. Build it on this domain's step().");
        }
        if (!list.inFlight.isEmpty()) {
            throw new RefusedException(
                    "The step starts %s and never finishes it. Add finish.".formatted(list.inFlight.getFirst()));
        }
        if (times < 0) {
            throw new RefusedException("A step cannot be repeated %d times. Use 0 or more.".formatted(times));
        }
        return new Program(list.stages, times, true);
    }

    @Override
    public Step compute(Consumer<Subdomain> action) {
        StageList list = this;
        for (DeclaredExchange exchange : inFlight) {
            list = list.then(new Stage.Dispatch(exchange));
        }
        return list.then(new Stage.Task(Objects.requireNonNull(action)));
    }

    @Override
    public StageList start(Exchange exchange) {
        DeclaredExchange started = declarations.own(exchange);
        started.members().forEach(field -> requireFree(field, "start " + started));
        return new StageList(declarations, with(stages, new Stage.Start(started)), with(inFlight, started));
    }

    @Override
    public Step finish(Exchange exchange) {
        return finish(declarations.own(exchange), false);
    }

    private StageList finish(DeclaredExchange exchange, boolean betweenBarriers) {
        if (!inFlight.contains(exchange)) {
            throw new RefusedException(
                    "The step finishes %s, which is not in flight. Add start before it.".formatted(exchange));
        }
        return new StageList(
                declarations,
                with(stages, new Stage.Finish(exchange, betweenBarriers)),
                inFlight.stream().filter(other -> !other.equals(exchange)).toList());
    }

    @Override
    public Step measure(Exchange exchange) {
        return then(new Stage.Drain())
                .then(Stage.Barrier.START_CLOCK)
                .start(exchange)
                .finish(declarations.own(exchange), true)
                .then(Stage.Barrier.STOP_CLOCK);
    }

    @Override
    public Step swap(Field first, Field second) {
        if (!first.type().equals(second.type()) || !first.ghost().equals(second.ghost())) {
            throw new RefusedException(
                    "The fields %s (%s, ghosts %s) and %s (%s, ghosts %s) cannot be swapped. Give both the same type and ghosts."
                            .formatted(
                                    first.name(),
                                    first.type(),
                                    first.ghost(),
                                    second.name(),
                                    second.type(),
                                    second.ghost()));
        }
        Stage.Swap swap = new Stage.Swap(declarations.own(first), declarations.own(second));
        requireFree(swap.first(), "swap it");
        requireFree(swap.second(), "swap it");
        return then(swap);
    }

    private void requireFree(DeclaredField field, String action) {
        for (DeclaredExchange exchange : inFlight) {
            if (exchange.members().contains(field)) {
                throw new RefusedException("While %s is in flight in %s, the step cannot %s. Add finish before it."
                        .formatted(field, exchange, action));
            }
        }
    }

    private StageList then(Stage stage) {
        return new StageList(declarations, with(stages, stage), inFlight);
    }

    private static <T> List<T> with(List<T> list, T last) {
        List<T> longer = new ArrayList<>(list);
        longer.add(last);
        return List.copyOf(longer);
    }
}
