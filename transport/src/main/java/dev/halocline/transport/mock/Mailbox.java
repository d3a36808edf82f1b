package dev.halocline.transport.mock;

import dev.halocline.gpu.Column;
import dev.halocline.gpu.ComposedTable;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.Event;
import dev.halocline.gpu.PreparedTable;
import dev.halocline.gpu.RowKernels;
import dev.halocline.gpu.Stopwatch;
import dev.halocline.mesh.plan.BoxCopy;
import dev.halocline.mesh.plan.CopyTable;
import dev.halocline.metrics.Lane;
import dev.halocline.metrics.Phase;
import dev.halocline.transport.Port;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One port's side of a mock channel. Each bit set is over the port's links. */
final class Mailbox {
    final int index;
    Port port;
    final Lane lane;
    final Stopwatch stopwatch;
    final PreparedTable delivery;

    /** For each link, the neighbour's mailbox, and the number of the link back among the neighbour's links. */
    Mailbox[] peers = {};

    int[] linksBack = {};

    /** Slot {@code 2 * i} is where link {@code i}'s message comes from, and the next slot is where it goes. */
    long[] slots = {};

    /** Messages that a neighbour has sent. One may be for the next turn, and then stays here until that starts. */
    final BitSet offered = new BitSet();

    /** Messages that this turn still needs. */
    final BitSet expected = new BitSet();

    /** Messages that the device is copying. */
    final BitSet copying = new BitSet();

    long turn = -1;
    Event packed;
    int unsent;
    boolean active;

    /** When a delaying link saw this turn's messages leave. */
    long departure;

    boolean departed;

    Mailbox(int index, Port port, Device device, Lane lane, PreparedTable delivery) {
        this.index = index;
        this.port = port;
        this.lane = lane;
        stopwatch = lane.stopwatch(device, Phase.SEND);
        this.delivery = delivery;
        packed = stopwatch.end();
    }

    /** Takes a port's links, each of which must then be connected. */
    void link(Port linked) {
        port = linked;
        delivery.forget();
        peers = new Mailbox[port.links().size()];
        linksBack = new int[peers.length];
        slots = new long[2 * peers.length];
    }

    /** The copies that fill a port's receive buffers. */
    static CopyTable deliveryTable(Port port) {
        List<BoxCopy> copies = IntStream.range(0, port.links().size())
                .mapToObj(link -> BoxCopy.contiguous(
                        link,
                        2 * link,
                        2 * link + 1,
                        port.links().get(link).receive().bytes()))
                .toList();
        return new CopyTable(copies, CopyTable.Side.TARGET);
    }

    /** The same copies for links whose sizes change, and which therefore cannot be prepared. */
    static ComposedTable changingDelivery(RowKernels kernels, Supplier<Port> port) {
        return (stream, slots, links) -> {
            List<Column> messages = new ArrayList<>();
            for (int link = links.nextSetBit(0); link >= 0; link = links.nextSetBit(link + 1)) {
                messages.add(Column.of(
                        slots[2 * link],
                        slots[2 * link + 1],
                        port.get().links().get(link).receive().bytes()));
            }
            kernels.move(stream, messages, 0, 0, null);
        };
    }

    void connect(int link, Mailbox peer) {
        int back = peer.port.linkTo(port.subdomain());
        peers[link] = peer;
        linksBack[link] = back;
        slots[2 * link] = peer.port.links().get(back).send().address();
        slots[2 * link + 1] = port.links().get(link).receive().address();
    }
}
