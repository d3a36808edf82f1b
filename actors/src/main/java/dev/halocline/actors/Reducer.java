package dev.halocline.actors;

import akka.actor.typed.ActorRef;
import dev.halocline.transport.Gathering;
import dev.halocline.transport.Ranks;
import dev.halocline.transport.TransportException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the subdomains' shares into the results of reductions. Every rank gets every share, and combines them in the
 * order of the subdomains. During a step only the progress actor calls it.
 */
final class Reducer implements Watchdog.Awaited, AutoCloseable {
    private final Resources resources;
    private final Ranks ranks;

    /** Each subdomain's place among those of its rank. */
    private final int[] ports;

    private final int mostPorts;
    private final Map<Integer, Round> byCount = new HashMap<>();
    private final List<ActorRef<SubdomainActor.Command>> waiting = new ArrayList<>();
    private final BitSet offered = new BitSet();
    private List<DeclaredReduction> reductions = List.of();
    private volatile @Nullable Gathering underWay;

    /** After its shares, each rank sends one number that tells which reductions they are for. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Round(Gathering gathering, long[] shares) {}

    Reducer(Resources resources, Ranks ranks) {
        this.resources = resources;
        this.ranks = ranks;
        int[] counts = new int[ranks.size()];
        ports = new int[resources.decomposition().count()];
        Arrays.setAll(ports, subdomain -> counts[resources.placement().rankOf(subdomain)]++);
        mostPorts = Arrays.stream(counts).max().orElseThrow();
    }

    /** Gets ready for a program, between steps and on all ranks. */
    void prepare(Program program) {
        for (Stage stage : program.stages()) {
            if (stage instanceof Stage.Reduce(List<DeclaredReduction> together)) {
                byCount.computeIfAbsent(
                        together.size(),
                        count ->
                                new Round(ranks.openGathering(count * mostPorts + 1), new long[count * mostPorts + 1]));
            }
        }
    }

    /** Takes a subdomain's shares. It is told to resume when the results are known. */
    void offer(
            int port, ActorRef<SubdomainActor.Command> subdomain, List<DeclaredReduction> together, double[] shares) {
        reductions = together;
        Round round = Objects.requireNonNull(byCount.get(shares.length));
        for (int i = 0; i < shares.length; i++) {
            round.shares()[port * shares.length + i] = Double.doubleToRawLongBits(shares[i]);
        }
        offered.set(port);
        waiting.add(subdomain);
        if (waiting.size() == resources.subdomains().size()) {
            round.shares()[shares.length * mostPorts] = signature();
            round.gathering().start(round.shares());
            underWay = round.gathering();
        }
    }

    /** Returns whether more can come of polling again. */
    boolean poll() {
        Gathering gathering = underWay;
        if (gathering == null || !gathering.poll()) {
            return gathering != null;
        }
        requireSameReductions(gathering);
        for (int i = 0; i < reductions.size(); i++) {
            DeclaredReduction reduction = reductions.get(i);
            double value = reduction.identity();
            for (int subdomain = 0; subdomain < ports.length; subdomain++) {
                long share = gathering.get(
                        resources.placement().rankOf(subdomain), ports[subdomain] * reductions.size() + i);
                value = reduction.combine(value, Double.longBitsToDouble(share));
            }
            reduction.set(value);
        }
        underWay = null;
        offered.clear();
        waiting.forEach(subdomain -> subdomain.tell(SubdomainActor.Resume.INSTANCE));
        waiting.clear();
        return false;
    }

    private long signature() {
        long signature = 0;
        for (DeclaredReduction reduction : reductions) {
            signature = signature * 1_000_003 + reduction.index();
        }
        return signature;
    }

    private void requireSameReductions(Gathering gathering) {
        long own = signature();
        for (int rank = 0; rank < ranks.size(); rank++) {
            if (gathering.get(rank, reductions.size() * mostPorts) != own) {
                throw new TransportException(
                        "Rank %d was reducing %s while rank %d was at another reduction. All ranks must run the same steps."
                                .formatted(ranks.rank(), reductions, rank));
            }
        }
    }

    @Override
    public boolean lacksHalo() {
        return false;
    }

    @Override
    public String describe(Resources names) {
        Gathering gathering = underWay;
        int late = Math.min(offered.nextClearBit(0), names.subdomains().size() - 1);
        return (gathering != null
                        ? "rank " + gathering.awaitedRank()
                        : "subdomain " + names.name(names.subdomains().get(late)))
                + ", in a reduction";
    }

    @Override
    public void close() {
        byCount.values().forEach(round -> round.gathering().close());
    }
}
