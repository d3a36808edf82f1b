package dev.halocline.transport.mpi;

import dev.halocline.gpu.Event;
import dev.halocline.metrics.Lane;
import dev.halocline.metrics.Meters;
import dev.halocline.metrics.Phase;
import dev.halocline.transport.Channel;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Has all messages in flight together, each port at its own pace. Testing a request that has ended is cheap, while any
 * other test runs MPI's progress engine. So a poll leaves a port at its first such miss, and the channel after a few.
 */
final class AsyncSchedule implements MpiChannel.Schedule {
    private static final int UNFINISHED_PORTS_PER_POLL = 32;

    private final Turn[] turns;
    private final Channel.Listener listener;
    private final Queue<Turn> packing = new ArrayDeque<>();
    private final Queue<Turn> active = new ArrayDeque<>();

    AsyncSchedule(List<Endpoint> endpoints, Meters meters, Channel.Listener listener) {
        turns = endpoints.stream().map(endpoint -> new Turn(endpoint, meters)).toArray(Turn[]::new);
        this.listener = listener;
    }

    @Override
    public void start(int port, Event packed) {
        Turn turn = turns[port];
        turn.begin(packed);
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
        int unfinished = 0;
        for (int remaining = active.size(); remaining > 0 && unfinished < UNFINISHED_PORTS_PER_POLL; remaining--) {
            Turn turn = active.remove();
            if (!turn.advance()) {
                active.add(turn);
                unfinished++;
            }
        }
        return !active.isEmpty();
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
        private final BitSet expected = new BitSet();
        private @Nullable Event packed;
        private boolean sending;
        private int sent;
        private long departure;

        /** Moves on after each miss, so that one late neighbour does not hide the others. */
        private int nextToTest;

        Turn(Endpoint endpoint, Meters meters) {
            lane = meters.lane(endpoint.port().subdomain());
            port = endpoint.index();
            sends = endpoint.sends().toArray(Message[]::new);
            receives = endpoint.receives().toArray(Message[]::new);
        }

        void begin(Event packed) {
            this.packed = packed;
            lane.beginTurn();
            sent = 0;
            nextToTest = 0;
            expected.set(0, receives.length);
            for (Message receive : receives) {
                receive.start();
            }
        }

        boolean sendIfPacked() {
            if (Objects.requireNonNull(packed).isDone()) {
                sending = true;
                departure = System.nanoTime();
                for (Message send : sends) {
                    send.start();
                }
            }
            return sending;
        }

        /** Reports what has ended, and says whether that was all. */
        boolean advance() {
            BitSet arrivals = takeArrivals();
            boolean allSent = sending && testSends();
            boolean over = expected.isEmpty() && sent == sends.length;
            if (arrivals != null) {
                // The bytes are there already, but the listener needs an event of its own device.
                listener.arrived(port, arrivals, Objects.requireNonNull(packed));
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

        private @Nullable BitSet takeArrivals() {
            BitSet arrivals = null;
            while (!expected.isEmpty()) {
                int link = expected.nextSetBit(nextToTest);
                if (link < 0) {
                    link = expected.nextSetBit(0);
                }
                nextToTest = link + 1;
                if (!receives[link].test()) {
                    break;
                }
                expected.clear(link);
                if (arrivals == null) {
                    arrivals = new BitSet();
                }
                arrivals.set(link);
            }
            return arrivals;
        }
    }
}
