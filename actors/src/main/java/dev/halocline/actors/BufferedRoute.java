package dev.halocline.actors;

import akka.actor.typed.ActorRef;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.Event;
import dev.halocline.gpu.Memory;
import dev.halocline.gpu.PreparedTable;
import dev.halocline.gpu.Stopwatch;
import dev.halocline.gpu.Stream;
import dev.halocline.mesh.plan.SubdomainPlan;
import dev.halocline.metrics.Meters;
import dev.halocline.metrics.Phase;
import java.util.BitSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Halos that are packed into the subdomain's send buffer, carried by the transport, and unpacked from its receive buffer. */
final class BufferedRoute implements Route {
    private final int[] neighbours;
    private final Stream stream;
    private final PreparedTable pack;
    private final long[] packSlots;
    private final long[] unpackSlots;
    private final BitSet allLinks = new BitSet();
    private final Stopwatch packing;
    private final IncomingHalos incoming;
    private final ActorRef<ProgressActor.Command> progress;
    private final ProgressActor.Post post;
    private final Buffers buffers;
    private boolean sending;

    record Buffers(Memory send, Memory receive) {}

    BufferedRoute(Assignment assignment, Device device, Stream stream, Wiring wiring) {
        SubdomainPlan plan = assignment.plan();
        neighbours =
                plan.links().stream().mapToInt(SubdomainPlan.Link::neighbour).toArray();
        this.stream = stream;
        pack = assignment.pack();
        buffers =
                new Buffers(device.allocate(assignment.sendCapacity()), device.allocate(assignment.receiveCapacity()));
        int fields = assignment.exchange().members().size();
        packSlots = new long[fields + 1];
        packSlots[fields] = buffers.send().address();
        unpackSlots = new long[fields + 1];
        unpackSlots[fields] = buffers.receive().address();
        allLinks.set(0, neighbours.length);
        packing = new Stopwatch(device);
        incoming = new IncomingHalos(device, stream, assignment.unpack(), unpackSlots, neighbours.length);
        progress = wiring.progress();
        post = new ProgressActor.Post(assignment.exchange().index(), assignment.port(), packing.end());
    }

    Buffers buffers() {
        return buffers;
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
        packing.stop(stream);
        incoming.expectAll();
        sending = true;
        progress.tell(post);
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
    public void onCopied(BitSet links) {}

    @Override
    public boolean isComplete() {
        return incoming.isComplete() && !sending;
    }

    @Override
    public void record(Meters meters) {
        packing.lap();
        meters.record(Phase.PACK, packing.takeTotal());
        meters.record(Phase.UNPACK, incoming.takeNanos());
    }

    @Override
    public Optional<Debt> debt() {
        int missing = incoming.firstMissing();
        return missing >= 0 ? Optional.of(new Debt(neighbours[missing], true)) : Optional.empty();
    }
}
