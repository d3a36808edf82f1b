package dev.halocline.transport.contract;

import dev.halocline.gpu.Event;
import dev.halocline.gpu.Memory;
import dev.halocline.gpu.Stream;
import dev.halocline.transport.Channel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Opens one channel for this rank's part of a network, and drives it as the actors do. */
public final class Traffic {
    private final List<Party> parties;
    private final Channel channel;
    private final List<String> arrivals = new ArrayList<>();
    private Memory ballast;

    public Traffic(Rig rig, Network network) {
        this(rig, network, 0);
    }

    /** Two channels with different salts carry different bytes. */
    public Traffic(Rig rig, Network network, long salt) {
        parties = IntStream.range(0, network.subdomains())
                .filter(subdomain -> network.rankOf().applyAsInt(subdomain) == rig.rank())
                .mapToObj(subdomain -> new Party(rig.device(), network, subdomain, salt))
                .toList();
        ballast = rig.device().allocate(32);
        Stream spoiler = rig.device().stream(Stream.Priority.NORMAL);
        channel = rig.transport().open(parties.stream().map(party -> party.port).toList(), new Channel.Listener() {
            @Override
            public void arrived(int port, BitSet links, Event ready) {
                arrivals.add(port + ":" + links);
                parties.get(port).onArrived(links, ready);
            }

            @Override
            public void sent(int port) {
                parties.get(port).onSent(spoiler);
            }
        });
    }

    /** Makes each pack wait for a copy of half of this memory. */
    public Traffic slowedBy(Memory ballast) {
        this.ballast = ballast;
        return this;
    }

    public Channel channel() {
        return channel;
    }

    /** Each report of arrivals so far, as {@code port:{links}}. */
    public List<String> arrivals() {
        return arrivals;
    }

    public long linkedPorts() {
        return parties.stream().filter(party -> !party.port.links().isEmpty()).count();
    }

    public int wrongBits() {
        return parties.stream().mapToInt(Party::wrongBits).sum();
    }

    /** Starts a turn of each chosen subdomain that is between turns and has had fewer. Says whether there was one. */
    public boolean start(int turns, IntPredicate chosen) {
        boolean any = false;
        for (int port = 0; port < parties.size(); port++) {
            Party party = parties.get(port);
            if (!party.port.links().isEmpty()
                    && party.isBetweenTurns()
                    && party.turnsStarted() < turns
                    && chosen.test(party.port.subdomain())) {
                party.require(party.wrongBits() == 0, "got wrong bytes");
                channel.start(port, party.pack(ballast));
                any = true;
            }
        }
        return any;
    }

    public boolean isBetweenTurns() {
        return parties.stream().allMatch(Party::isBetweenTurns);
    }

    /** Polls for as long as the channel says that it is of use. */
    public void drain() {
        while (channel.poll()) {
            Thread.onSpinWait();
        }
    }

    public void run(int turns) {
        run(turns, _ -> false);
    }

    /** Each subdomain goes at its own pace, but a lazy one starts only after many polls, or when no poll can help. */
    public void run(int turns, IntPredicate lazy) {
        for (int polls = 1; ; polls++) {
            boolean more = channel.poll();
            boolean started = start(turns, lazy.negate());
            if (!started && (!more || polls % 500 == 0)) {
                started = start(turns, lazy);
            }
            if (!more && !started) {
                requireDone(turns);
                return;
            }
        }
    }

    public void requireDone(int turns) {
        for (Party party : parties) {
            int due = party.port.links().isEmpty() ? 0 : turns;
            party.require(party.isBetweenTurns() && party.turnsStarted() == due, "still waits, but polling has ended");
            party.require(party.wrongBits() == 0, "got wrong bytes");
        }
    }
}
