package dev.halocline.actors;

import akka.actor.typed.ActorRef;
import dev.halocline.config.GraphChoice;
import dev.halocline.config.Handling;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.Event;
import dev.halocline.gpu.Memory;
import dev.halocline.gpu.PreparedTable;
import dev.halocline.gpu.Stopwatch;
import dev.halocline.gpu.Stream;
import dev.halocline.mesh.plan.Placement;
import dev.halocline.mesh.plan.SubdomainPlan;
import dev.halocline.metrics.Lane;
import dev.halocline.metrics.Milestone;
import dev.halocline.metrics.Phase;
import dev.halocline.transport.Port;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Halos that are packed into the subdomain's send buffer, carried by the transport, and unpacked from its receive buffer.
 * Under MPI's datatypes the buffers and both tables are empty, and it is the fields that are lent.
 */
final class BufferedRoute implements Route {
    private int[] neighbours;
    private final Stream stream;
    private final PreparedTable pack;
    private final PreparedTable unpack;
    private final long[] packSlots;
    private final long[] unpackSlots;
    private final BitSet allLinks = new BitSet();
    private final Stopwatch packing;
    private final IncomingHalos incoming;
    private final ActorRef<ProgressActor.Command> progress;
    private final int exchange;
    private final int port;
    private final Lane lane;
    private final Memory send;
    private final Memory receive;
    private final boolean inPlace;
    private boolean sending;

    BufferedRoute(Assignment assignment, Resources resources, Stream stream, Lane lane, Wiring wiring) {
        Device device = resources.device();
        Handling handling = resources.handling();
        SubdomainPlan plan = assignment.plan();
        neighbours =
                plan.links().stream().mapToInt(SubdomainPlan.Link::neighbour).toArray();
        this.stream = stream;
        pack = resources.replaying(assignment.pack());
        unpack = resources.replaying(assignment.unpack());
        inPlace = assignment.inPlace();
        send = device.allocate(handling.seenByMpi(), assignment.sendCapacity());
        receive = device.allocate(handling.seenByMpi(), assignment.receiveCapacity());
        int fields = assignment.exchange().members().size();
        packSlots = new long[fields + 1];
        packSlots[fields] = send.address();
        unpackSlots = new long[fields + 1];
        unpackSlots[fields] = receive.address();
        allLinks.set(0, neighbours.length);
        packing = inPlace ? Stopwatch.untimed(device) : lane.stopwatch(device, Phase.PACK);
        incoming = new IncomingHalos(
                inPlace ? Stopwatch.untimed(device) : lane.stopwatch(device, Phase.UNPACK),
                stream,
                unpack,
                unpackSlots,
                neighbours.length);
        // A list is unpacked as a whole. So are messages for which one graph is to serve every turn.
        if (assignment.exchange().reverse().isPresent()
                || assignment.exchange().list().isPresent()
                || handling.graphs() == GraphChoice.ON) {
            incoming.copyOnlyAllAtOnce();
        }
        progress = wiring.progress();
        exchange = assignment.exchange().index();
        port = assignment.port();
        this.lane = lane;
    }

    /** Hears that a list, its arrays or its buffers have changed, and takes its neighbours, between turns. */
    void relink(int[] others) {
        pack.forget();
        unpack.forget();
        neighbours = others;
        allLinks.clear();
        allLinks.set(0, others.length);
        incoming.setNeighbours(others.length);
    }

    /** What the transport is to know of this route. */
    Port port(Assignment assignment, Placement placement) {
        SubdomainPlan plan = assignment.plan();
        List<Port.Link> links = plan.links().stream()
                .map(link -> new Port.Link(
                        link.neighbour(),
                        placement.rankOf(link.neighbour()),
                        inPlace ? send : send.slice(link.sendOffset(), link.sendBytes()),
                        inPlace ? receive : receive.slice(link.receiveOffset(), link.receiveBytes())))
                .toList();
        return new Port(
                assignment.subdomain(),
                links,
                inPlace ? Optional.of(new Port.InPlace(plan.pack(), plan.unpack(), packSlots)) : Optional.empty());
    }

    @Override
    public IncomingHalos incoming() {
        return incoming;
    }

    @Override
    public void start(long turn, long[] fields, @Nullable Event written) {
        System.arraycopy(fields, 0, packSlots, 0, fields.length);
        System.arraycopy(fields, 0, unpackSlots, 0, fields.length);
        packing.start(stream);
        stream.copy(pack, packSlots, allLinks);
        Event packed = packing.stop(stream);
        incoming.expectAll();
        sending = true;
        progress.tell(new ProgressActor.Post(exchange, port, packed));
    }

    void onArrived(BitSet links, Event ready) {
        // The event also stands for earlier arrivals, so one of the links carries it for all.
        int first = links.nextSetBit(0);
        for (int link = first; link >= 0; link = links.nextSetBit(link + 1)) {
            incoming.offer(link, link == first ? ready : null);
        }
    }

    void onSent() {
        sending = false;
    }

    @Override
    public void onCopied(BitSet links) {
        lane.reach(Milestone.FILLED);
    }

    @Override
    public boolean isComplete() {
        return incoming.isComplete() && !sending;
    }

    @Override
    public void record() {
        packing.lap();
        if (!inPlace) {
            lane.record(Phase.PACK, packing.takeTotal());
            lane.record(Phase.UNPACK, incoming.takeNanos());
        }
    }

    @Override
    public Optional<Debt> debt() {
        int missing = incoming.firstMissing();
        return missing >= 0 ? Optional.of(new Debt(neighbours[missing], true)) : Optional.empty();
    }
}
