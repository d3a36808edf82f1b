package dev.halocline.transport.staged;

import dev.halocline.gpu.Device;
import dev.halocline.gpu.Event;
import dev.halocline.gpu.Memory;
import dev.halocline.gpu.MemoryKind;
import dev.halocline.gpu.Stopwatch;
import dev.halocline.gpu.Stream;
import dev.halocline.metrics.Lane;
import dev.halocline.metrics.Meters;
import dev.halocline.metrics.Phase;
import dev.halocline.transport.Channel;
import dev.halocline.transport.Port;
import dev.halocline.transport.Transport;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Queues copies behind events, so that the only one that holds up a halo is the inner channel's wait for the copy to the
 * host. A port is reported sent last of all, once its copies to the device have been timed.
 */
final class StagedChannel implements Channel {
    private final Listener listener;

    /** Two, so that no arrival queues behind the wait for another port's pack. */
    private final Stream outward;

    private final Stream inward;
    private final List<Stage> stages = new ArrayList<>();

    /** Ports that lack only the end of their last copy to the device. */
    private final Queue<Stage> settling = new ArrayDeque<>();

    private final Channel inner;
    private final Device device;

    StagedChannel(Transport transport, Device device, List<Port> ports, Meters meters, Listener listener) {
        this.listener = listener;
        this.device = device;
        outward = device.stream(Stream.Priority.HIGH);
        inward = device.stream(Stream.Priority.HIGH);
        // Pinning is slow, so all ports share one allocation.
        Memory free = device.allocateStaging(
                ports.stream().mapToLong(StagedChannel::bytesFor).sum());
        for (Port port : ports) {
            stages.add(new Stage(stages.size(), port, free, device, meters.lane(port.subdomain())));
            long taken = bytesFor(port);
            free = free.slice(taken, free.bytes() - taken);
        }
        inner = transport.open(stages.stream().map(Stage::onHost).toList(), new Listener() {
            @Override
            public void arrived(int port, BitSet links, Event ready) {
                stages.get(port).onArrived(links, ready);
            }

            @Override
            public void sent(int port) {
                stages.get(port).onSent();
            }
        });
    }

    private static List<Memory> sends(Port port) {
        return port.links().stream().map(Port.Link::send).toList();
    }

    private static List<Memory> receives(Port port) {
        return port.links().stream().map(Port.Link::receive).toList();
    }

    private static long bytesFor(Port port) {
        return Mirror.bytesFor(sends(port)) + Mirror.bytesFor(receives(port));
    }

    @Override
    public void start(int port, Event packed) {
        inner.start(port, stages.get(port).begin(packed));
    }

    @Override
    public void relink(List<Port> ports) {
        stages.forEach(stage -> stage.relink(ports.get(stage.index)));
        inner.relink(stages.stream().map(Stage::onHost).toList());
    }

    @Override
    public boolean poll() {
        boolean more = inner.poll();
        for (int remaining = settling.size(); remaining > 0; remaining--) {
            Stage stage = settling.remove();
            if (!stage.settle()) {
                settling.add(stage);
            }
        }
        return more || !settling.isEmpty();
    }

    private final class Stage {
        private final int index;
        private Port port;
        private final Lane lane;
        private Mirror sends;
        private Mirror receives;

        /** The host's memory for a port whose links change. It grows and shrinks with the port's own. */
        private @Nullable Memory own;

        private final Stopwatch toHost;
        private final Stopwatch toDevice;
        private final BitSet allLinks = new BitSet();

        /** An arrival on each link, and the end of the sends. */
        private int awaited;

        Stage(int index, Port port, Memory host, Device device, Lane lane) {
            this.lane = lane;
            this.index = index;
            this.port = port;
            sends = new Mirror(sends(port), host);
            long taken = Mirror.bytesFor(sends(port));
            receives = new Mirror(receives(port), host.slice(taken, host.bytes() - taken));
            toHost = lane.stopwatch(device, Phase.TO_HOST);
            toDevice = lane.stopwatch(device, Phase.TO_DEVICE);
            allLinks.set(0, port.links().size());
        }

        void relink(Port changed) {
            long room = changed.room().orElseThrow();
            if (own != null && own.bytes() != room) {
                device.free(own);
                own = null;
            }
            if (own == null && room > 0) {
                own = device.allocateStaging(room);
            }
            Memory host = own == null ? new Memory(MemoryKind.HOST, 0, 0) : own;
            long taken = sends(changed).stream().mapToLong(Memory::bytes).sum();
            port = changed;
            sends = new Mirror(sends(port), host, 1);
            receives = new Mirror(receives(port), host.slice(taken, room - taken), 1);
            allLinks.clear();
            allLinks.set(0, port.links().size());
        }

        Port onHost() {
            return new Port(
                    port.subdomain(),
                    IntStream.range(0, port.links().size())
                            .mapToObj(link -> new Port.Link(
                                    port.links().get(link).neighbour(),
                                    port.links().get(link).rank(),
                                    sends.twin(link),
                                    receives.twin(link)))
                            .toList(),
                    Optional.empty(),
                    port.room());
        }

        /** Returns the event that is done when the messages are on the host. */
        Event begin(Event packed) {
            lane.beginTurn();
            awaited = port.links().size() + 1;
            outward.await(packed);
            toHost.start(outward);
            sends.toHost(outward, allLinks);
            return toHost.stop(outward);
        }

        void onArrived(BitSet links, Event ready) {
            if (toDevice.isRunning() && toDevice.end().isDone()) {
                toDevice.lap();
            }
            inward.await(ready);
            // Behind a copy that is still running, this one just lengthens the stretch that is being timed.
            if (!toDevice.isRunning()) {
                toDevice.start(inward);
            }
            receives.toDevice(inward, links);
            count(links.cardinality());
            listener.arrived(index, links, toDevice.stop(inward));
        }

        void onSent() {
            count(1);
        }

        private void count(int reports) {
            awaited -= reports;
            if (awaited == 0) {
                settling.add(this);
            }
        }

        boolean settle() {
            if (!toDevice.end().isDone() || !toHost.end().isDone()) {
                return false;
            }
            toHost.lap();
            toDevice.lap();
            lane.record(Phase.TO_HOST, toHost.takeTotal());
            lane.record(Phase.TO_DEVICE, toDevice.takeTotal());
            listener.sent(index);
            return true;
        }
    }
}
