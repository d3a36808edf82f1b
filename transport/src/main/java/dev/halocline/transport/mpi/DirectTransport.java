package dev.halocline.transport.mpi;

import dev.halocline.config.Handling;
import dev.halocline.config.MpiMode;
import dev.halocline.mesh.plan.BoxCopy;
import dev.halocline.metrics.Lane;
import dev.halocline.metrics.Meters;
import dev.halocline.transport.Channel;
import dev.halocline.transport.Port;
import dev.halocline.transport.Transport;
import dev.halocline.transport.mpi.Binding.Communicator;
import dev.halocline.transport.mpi.Binding.Direction;
import dev.halocline.transport.mpi.Binding.Envelope;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Has MPI read and write the ports' own buffers, also for links within this rank. */
public final class DirectTransport implements Transport {
    private final World world;
    private final MpiMode mode;
    private final Handling handling;
    private final Meters meters;
    private final int largestPiece;
    private final List<MpiChannel> channels = new ArrayList<>();

    public DirectTransport(World world, MpiMode mode, Meters meters) {
        this(world, mode, Handling.DEFAULT, meters);
    }

    public DirectTransport(World world, MpiMode mode, Handling handling, Meters meters) {
        this(world, mode, handling, meters, Message.LARGEST_PIECE);
    }

    DirectTransport(World world, MpiMode mode, Handling handling, Meters meters, int largestPiece) {
        this.handling = handling;
        this.world = world;
        this.mode = mode;
        this.meters = meters;
        this.largestPiece = largestPiece;
    }

    /** Blocks until all ranks have called it, so a gather with a timeout should come just before. */
    @Override
    public Channel open(List<Port> ports, Channel.Listener listener) {
        world.gate().enter();
        try {
            // First, so that a refusal on this rank does not leave the others blocked.
            Communicator communicator = world.communicators().open();
            List<Lane> lanes =
                    ports.stream().map(port -> meters.lane(port.subdomain())).toList();
            channels.add(new MpiChannel(
                    world,
                    communicator,
                    ports,
                    linked -> endpoints(linked, lanes, communicator),
                    endpoints -> schedule(endpoints, listener)));
            return channels.getLast();
        } finally {
            world.gate().leave();
        }
    }

    private MpiChannel.Schedule schedule(List<Endpoint> endpoints, Channel.Listener listener) {
        return mode == MpiMode.SYNC
                ? new SyncSchedule(world.rank(), endpoints, world.communicators()::hasOneExchange, listener)
                : new AsyncSchedule(endpoints, handling, world.communicators()::hasOneExchange, listener);
    }

    private List<Endpoint> endpoints(List<Port> ports, List<Lane> lanes, Communicator communicator) {
        Tags tags = new Tags(ports, world.communicators().largestTag());
        return IntStream.range(0, ports.size())
                .mapToObj(index -> endpoint(index, ports.get(index), lanes.get(index), communicator, tags))
                .toList();
    }

    private Endpoint endpoint(int index, Port port, Lane lane, Communicator communicator, Tags tags) {
        List<Message> sends = new ArrayList<>();
        List<Message> receives = new ArrayList<>();
        for (int link = 0; link < port.links().size(); link++) {
            sends.add(message(communicator, Direction.SEND, port, link, tags.outgoing(index, link)));
            receives.add(message(communicator, Direction.RECEIVE, port, link, tags.incoming(index, link)));
        }
        return new Endpoint(index, port, lane, sends, receives);
    }

    private Message message(Communicator communicator, Direction direction, Port port, int link, int tag) {
        boolean sends = direction == Direction.SEND;
        boolean persistent = mode == MpiMode.PERSISTENT;
        Port.Link to = port.links().get(link);
        List<Envelope> pieces =
                Message.split(direction, sends ? to.send() : to.receive(), to.rank(), tag, largestPiece);
        List<BoxCopy> inPlace = port.inPlace().stream()
                .flatMap(tables -> (sends ? tables.sends() : tables.receives()).copies().stream())
                .filter(copy -> copy.message() == link && copy.bytes() > 0)
                .toList();
        if (!inPlace.isEmpty()) {
            return new Message(List.of(new InPlaceTransfer(
                    communicator,
                    pieces.getFirst(),
                    persistent,
                    inPlace,
                    port.inPlace().orElseThrow().fields())));
        }
        return new Message(pieces.stream()
                .map(piece -> communicator.transfer(piece, persistent))
                .toList());
    }

    /** Never waits for another rank. Closing in the middle of a turn {@link World#markFailed fails the job}. */
    @Override
    public void close() {
        boolean entered = world.gate().enterToCleanUp();
        try {
            if (channels.stream().anyMatch(MpiChannel::isBusy)) {
                world.markFailed();
            }
            if (entered) {
                channels.forEach(MpiChannel::close);
            }
            channels.clear();
        } finally {
            if (entered) {
                world.gate().leave();
            }
        }
    }
}
