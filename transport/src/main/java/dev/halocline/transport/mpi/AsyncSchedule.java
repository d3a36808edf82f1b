package dev.halocline.transport.mpi;

import dev.halocline.config.Handling;
import dev.halocline.config.WaitStrategy;
import dev.halocline.gpu.Event;
import dev.halocline.metrics.Lane;
import dev.halocline.metrics.Milestone;
import dev.halocline.metrics.Phase;
import dev.halocline.transport.Channel;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Has all messages in flight together, each port at its own pace. Testing a request that has ended is cheap, while any
 * other test runs MPI's progress engine. So a poll leaves a port at its first such miss, and the channel after a few.
 */
final class AsyncSchedule implements MpiChannel.Schedule {
    private static final int UNFINISHED_PORTS_PER_POLL = 32;

    private final WaitStrategy waitRecv;
    private final WaitStrategy waitSend;
    private final BooleanSupplier hasOneExchange;
    private final long linked;
    private final Turn[] turns;
    private final Channel.Listener listener;
    private final Queue<Turn> packing = new ArrayDeque<>();
    private final Queue<Turn> active = new ArrayDeque<>();

    /** The most turns that any port has begun, and the sum over all ports. */
    private long furthest;

    private long begun;

    /** @param hasOneExchange false while other ranks could be waiting for this one in another exchange */
    AsyncSchedule(
            List<Endpoint> endpoints, Handling handling, BooleanSupplier hasOneExchange, Channel.Listener listener) {
        waitRecv = handling.waitRecv();
        waitSend = handling.waitSend();
        this.hasOneExchange = hasOneExchange;
        linked = endpoints.stream()
                .filter(endpoint -> !endpoint.sends().isEmpty())
                .count();
        turns = endpoints.stream().map(Turn::new).toArray(Turn[]::new);
        this.listener = listener;
    }

    @Override
    public void start(int port, Event packed) {
        Turn turn = turns[port];
        turn.begin(packed);
        furthest = Math.max(furthest, turn.count);
        begun++;
        if (!turn.sendIfPacked()) {
            packing.add(turn);
        }
        active.add(turn);
    }

    @Override
    public boolean poll() {
        for (int remaining = packing.size(); remaining > 0; remaining--) {
            Turn turn = packing.remove();
            if (!turn.sendIfPacked()) {
                packing.add(turn);
            }
        }
        boolean mayBlock = (waitRecv.blocks() || waitSend.blocks()) && owesNothing();
        int unfinished = 0;
        for (int remaining = active.size(); remaining > 0 && unfinished < UNFINISHED_PORTS_PER_POLL; remaining--) {
            Turn turn = active.remove();
            if (!turn.advance(mayBlock)) {
                active.add(turn);
                unfinished++;
            }
        }
        return !active.isEmpty();
    }

    /** Whether all ports have sent the same turn. Blocking any sooner could hold up the rank that is awaited. */
    private boolean owesNothing() {
        return packing.isEmpty() && begun == furthest * linked && hasOneExchange.getAsBoolean();
    }

    @Override
    public boolean isIdle() {
        return active.isEmpty();
    }

    private final class Turn {
        private final int port;
        private final Lane lane;
        private final Message[] sends;
        private final Message[] receives;
        /** Whether the messages lie in the fields, so that not even a receive may start before the turn's event is done. */
        private final boolean inPlace;

        private final BitSet expected = new BitSet();

        /** Arrivals that are held back until all are there. */
        private @Nullable BitSet arrivals;

        private long count;
        private boolean receiving;
        private @Nullable Event packed;
        private boolean sending;
        private int sent;
        private long departure;

        /** Moves on after each miss, so that one late neighbour does not hide the others. */
        private int nextToTest;

        Turn(Endpoint endpoint) {
            lane = endpoint.lane();
            port = endpoint.index();
            inPlace = endpoint.port().inPlace().isPresent();
            sends = endpoint.sends().toArray(Message[]::new);
            receives = endpoint.receives().toArray(Message[]::new);
        }

        void begin(Event packed) {
            this.packed = packed;
            lane.beginTurn();
            sent = 0;
            nextToTest = 0;
            expected.set(0, receives.length);
            count++;
            receiving = false;
            if (!inPlace) {
                startReceives();
            }
        }

        private void startReceives() {
            receiving = true;
            lane.reach(Milestone.POSTING);
            for (Message receive : receives) {
                receive.start();
            }
            lane.reach(Milestone.POSTED);
        }

        boolean sendIfPacked() {
            if (Objects.requireNonNull(packed).isDone()) {
                if (!receiving) {
                    startReceives();
                }
                sending = true;
                departure = System.nanoTime();
                for (Message send : sends) {
                    send.start();
                }
                lane.reach(Milestone.DEPARTED);
            }
            return sending;
        }

        /** Reports what has ended, and says whether that was all. */
        boolean advance(boolean mayBlock) {
            // Only in a poll after the last arrival was reported, so that its unpacking comes first.
            if (mayBlock && waitSend.blocks() && expected.isEmpty()) {
                for (Message send : sends) {
                    send.await();
                }
            }
            if (receiving) {
                takeArrivals(mayBlock && waitRecv.blocks());
            }
            boolean allSent = sending && testSends();
            boolean over = expected.isEmpty() && sent == sends.length;
            if (arrivals != null && (expected.isEmpty() || !waitRecv.takesAll())) {
                BitSet links = arrivals;
                arrivals = null;
                // The bytes are there already, but the listener needs an event of its own device.

                listener.arrived(port, links, Objects.requireNonNull(packed));
            }
            if (allSent) {
                sending = false;
                lane.recordBetween(Phase.SEND, departure, System.nanoTime());
                listener.sent(port);
            }
            return over;
        }

        private boolean testSends() {
            while (sent < sends.length && sends[sent].test()) {
                sent++;
            }
            return sent == sends.length;
        }

        private void takeArrivals(boolean block) {
            while (!expected.isEmpty()) {
                int link = expected.nextSetBit(nextToTest);
                if (link < 0) {
                    link = expected.nextSetBit(0);
                }
                nextToTest = link + 1;
                if (block && waitRecv.takesAll()) {
                    receives[link].await();
                }
                if (!receives[link].test()) {
                    if (block && arrivals == null) {
                        continue;
                    }
                    return;
                }
                expected.clear(link);
                if (arrivals == null) {
                    arrivals = new BitSet();
                }
                arrivals.set(link);
                if (waitRecv.takesOne()) {
                    return;
                }
            }
        }
    }
}
