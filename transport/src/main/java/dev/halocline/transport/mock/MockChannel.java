package dev.halocline.transport.mock;

import dev.halocline.config.GraphChoice;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.Event;
import dev.halocline.gpu.PreparedTable;
import dev.halocline.gpu.Stream;
import dev.halocline.mesh.plan.CopyTable;
import dev.halocline.metrics.Meters;
import dev.halocline.metrics.Milestone;
import dev.halocline.metrics.Phase;
import dev.halocline.transport.Channel;
import dev.halocline.transport.Port;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;

/**
 * Delivers all that is ready for a port in one copy. On a GPU the copy is ordered after the packs by events, and the
 * receiver hears of it as soon as it is queued, so that the host waits for neither.
 */
final class MockChannel implements Channel {
    private final Stream stream;
    private final LinkModel model;
    private final Listener listener;
    private final Map<Integer, Mailbox> bySubdomain = new HashMap<>();
    private final List<Mailbox> mailboxes = new ArrayList<>();

    /** The mailboxes that a poll may move on. The others wait for some port to start. */
    private final Queue<Mailbox> active = new ArrayDeque<>();

    MockChannel(
            Device device, List<Port> ports, LinkModel model, GraphChoice graphs, Meters meters, Listener listener) {
        this.model = model;
        this.listener = listener;
        stream = device.stream(Stream.Priority.HIGH);
        Map<CopyTable, PreparedTable> tables = new HashMap<>();

        for (Port port : ports) {
            int index = mailboxes.size();
            PreparedTable delivery = port.room().isPresent()
                    ? Mailbox.changingDelivery(device.rowKernels(), () -> mailboxes.get(index).port)
                    : tables.computeIfAbsent(Mailbox.deliveryTable(port), device::prepare);
            mailboxes.add(new Mailbox(
                    index, port, device, meters.lane(port.subdomain()), device.replaying(delivery, graphs)));
            bySubdomain.put(port.subdomain(), mailboxes.getLast());
        }
        relink(ports);
    }

    @Override
    public void relink(List<Port> ports) {
        model.aimAt(ports);
        mailboxes.forEach(mailbox -> mailbox.link(ports.get(mailbox.index)));
        for (Mailbox mailbox : mailboxes) {
            for (int link = 0; link < mailbox.peers.length; link++) {
                mailbox.connect(
                        link,
                        Objects.requireNonNull(
                                bySubdomain.get(mailbox.port.links().get(link).neighbour())));
            }
        }
    }

    @Override
    public void start(int port, Event packed) {
        Mailbox sender = mailboxes.get(port);
        if (sender.stopwatch.isRunning()) {
            // The port has unpacked its last delivery, which is therefore done, though no poll has seen it yet.
            completeDelivery(sender);
        }
        sender.turn++;
        sender.lane.beginTurn();
        sender.lane.reach(Milestone.DEPARTED);
        sender.packed = packed;
        sender.departed = false;
        sender.unsent = sender.peers.length;
        sender.expected.set(0, sender.peers.length);
        activate(sender);
        for (int link = 0; link < sender.peers.length; link++) {
            Mailbox receiver = sender.peers[link];
            if (model.drops(receiver, sender.linksBack[link])) {
                countSent(sender);
            } else {
                receiver.offered.set(sender.linksBack[link]);
                activate(receiver);
            }
        }
    }

    private void activate(Mailbox mailbox) {
        if (!mailbox.active) {
            mailbox.active = true;
            active.add(mailbox);
        }
    }

    @Override
    public boolean poll() {
        for (int remaining = active.size(); remaining > 0; remaining--) {
            Mailbox mailbox = active.remove();
            mailbox.active = advance(mailbox);
            if (mailbox.active) {
                active.add(mailbox);
            }
        }
        return !active.isEmpty();
    }

    private boolean advance(Mailbox mailbox) {
        boolean leaving = model.delays() && mailbox.turn >= 0 && !mailbox.departed;
        if (leaving && mailbox.packed.isDone()) {
            mailbox.departure = System.nanoTime();
            mailbox.departed = true;
        }
        if (!mailbox.stopwatch.isRunning() && mailbox.offered.intersects(mailbox.expected)) {
            deliver(mailbox);
        }
        if (mailbox.stopwatch.isRunning() && mailbox.stopwatch.end().isDone()) {
            completeDelivery(mailbox);
        }
        return leaving || mailbox.stopwatch.isRunning() || mailbox.offered.intersects(mailbox.expected);
    }

    private void deliver(Mailbox receiver) {
        BitSet ready = receiver.copying;
        ready.or(receiver.offered);
        ready.and(receiver.expected);
        model.holdBack(receiver, ready);
        if (ready.isEmpty()) {
            return;
        }
        receiver.offered.andNot(ready);
        receiver.expected.andNot(ready);
        for (int link = ready.nextSetBit(0); link >= 0; link = ready.nextSetBit(link + 1)) {
            Mailbox sender = receiver.peers[link];
            if (sender.turn != receiver.turn) {
                throw new IllegalStateException(
                        "A message of turn %d met turn %d".formatted(sender.turn, receiver.turn));
            }
            stream.await(sender.packed);
        }
        receiver.stopwatch.start(stream);
        stream.copy(receiver.delivery, receiver.slots, ready);
        model.corrupt(receiver, ready, stream);
        listener.arrived(receiver.index, (BitSet) ready.clone(), receiver.stopwatch.stop(stream));
    }

    private void completeDelivery(Mailbox receiver) {
        receiver.stopwatch.lap();
        BitSet copied = receiver.copying;
        if (receiver.expected.isEmpty()) {
            long delay = model.longestDelayNanos(receiver);
            receiver.lane.record(Phase.SEND, receiver.stopwatch.takeTotal() + delay);
            if (delay > 0) {
                receiver.lane.trace(Phase.SEND, System.nanoTime() - delay, delay);
            }
        }
        for (int link = copied.nextSetBit(0); link >= 0; link = copied.nextSetBit(link + 1)) {
            countSent(receiver.peers[link]);
        }
        copied.clear();
    }

    private void countSent(Mailbox sender) {
        if (--sender.unsent == 0) {
            listener.sent(sender.index);
        }
    }
}
