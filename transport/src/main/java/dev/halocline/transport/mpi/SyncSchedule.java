package dev.halocline.transport.mpi;

import dev.halocline.gpu.Event;
import dev.halocline.metrics.Lane;
import dev.halocline.metrics.Phase;
import dev.halocline.transport.Channel;
import dev.halocline.transport.Port;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/**
 * Waits until all of this rank's ports have packed, then serves one link at a time. All ranks follow one order of
 * links, so the first unfinished link of the job always has both its ranks at it.
 */
final class SyncSchedule implements MpiChannel.Schedule {
    /** A receive and a send that run together. Within a rank they are the two ends of one message. */
    private record Swap(Message receive, Message send, int lowRank, int distance, int lowSubdomain, int highSubdomain) {
        /** Pairs of ranks of one distance and colour are disjoint, so a ring of ranks takes a few rounds, not a lap. */
        int colour() {
            return distance == 0 ? 0 : lowRank / distance % 2;
        }
    }

    private final List<Endpoint> linked;
    private final List<Swap> swaps = new ArrayList<>();
    private final BooleanSupplier mayBlock;
    private final List<Lane> lanes;
    private final Channel.Listener listener;
    private final Event[] packed;
    private int started;
    private int seenPacked;
    private int next;
    private boolean swapping;
    private long departure;

    /** @param mayBlock false while other ranks could be waiting for this one in another exchange */
    SyncSchedule(int rank, List<Endpoint> endpoints, BooleanSupplier mayBlock, Channel.Listener listener) {
        this.mayBlock = mayBlock;
        lanes = endpoints.stream().map(Endpoint::lane).toList();
        this.listener = listener;
        linked = endpoints.stream().filter(each -> !each.sends().isEmpty()).toList();
        packed = new Event[endpoints.size()];
        Map<Integer, Endpoint> bySubdomain = new HashMap<>();
        linked.forEach(endpoint -> bySubdomain.put(endpoint.port().subdomain(), endpoint));
        for (Endpoint endpoint : linked) {
            int subdomain = endpoint.port().subdomain();
            for (int link = 0; link < endpoint.sends().size(); link++) {
                Port.Link to = endpoint.port().links().get(link);
                Message receive = endpoint.receives().get(link);
                if (to.rank() == rank) {
                    Endpoint neighbour = Objects.requireNonNull(bySubdomain.get(to.neighbour()));
                    receive = neighbour.receives().get(neighbour.port().linkTo(subdomain));
                }
                swaps.add(new Swap(
                        receive,
                        endpoint.sends().get(link),
                        Math.min(rank, to.rank()),
                        Math.abs(rank - to.rank()),
                        Math.min(subdomain, to.neighbour()),
                        Math.max(subdomain, to.neighbour())));
            }
        }
        swaps.sort(Comparator.comparingInt(Swap::distance)
                .thenComparingInt(Swap::colour)
                .thenComparingInt(Swap::lowSubdomain)
                .thenComparingInt(Swap::highSubdomain));
    }

    @Override
    public void start(int port, Event packed) {
        this.packed[port] = packed;
        lanes.get(port).beginTurn();
        started++;
    }

    @Override
    public boolean poll() {
        if (started < linked.size()) {
            return false;
        }
        for (; seenPacked < linked.size(); seenPacked++) {
            if (!packed[linked.get(seenPacked).index()].isDone()) {
                return true;
            }
            departure = System.nanoTime();
        }
        boolean blocking = mayBlock.getAsBoolean();
        for (; next < swaps.size(); next++) {
            if (!run(swaps.get(next), blocking)) {
                return true;
            }
        }
        report();
        return false;
    }

    private boolean run(Swap swap, boolean blocking) {
        if (!swapping) {
            swap.receive.start();
            swap.send.start();
        }
        if (blocking) {
            swap.send.await();
            swap.receive.await();
        }
        swapping = !(swap.send.test() && swap.receive.test());
        return !swapping;
    }

    private void report() {
        long ended = System.nanoTime();
        started = 0;
        seenPacked = 0;
        next = 0;
        for (Endpoint endpoint : linked) {
            lanes.get(endpoint.index()).recordBetween(Phase.SEND, departure, ended);
            BitSet all = new BitSet();
            all.set(0, endpoint.receives().size());
            listener.arrived(endpoint.index(), all, packed[endpoint.index()]);
            listener.sent(endpoint.index());
        }
    }

    @Override
    public boolean isIdle() {
        return started == 0;
    }
}
