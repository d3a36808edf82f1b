package dev.halocline.transport.mock;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.halocline.config.Fault;
import dev.halocline.config.MockLink;
import dev.halocline.gpu.Memory;
import dev.halocline.gpu.Stream;
import dev.halocline.mesh.RefusedException;
import dev.halocline.transport.Port;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * What the imagined link does to messages: it delays each, shuffles them, or harms one. The harm comes in the first
 * turn, so that even the shortest run meets it, and the seed chooses the message and the bit.
 */
final class LinkModel {
    private record Victim(int port, int link) {}

    private final MockLink settings;
    private final @Nullable Fault fault;
    private final SplittableRandom random;
    private @Nullable Victim victim;

    LinkModel(MockLink settings, List<Port> ports) {
        this.settings = settings;
        fault = settings.fault().orElse(null);
        random = new SplittableRandom(settings.seed());
        if (!settings.isPlain()
                && ports.getFirst().room().isEmpty()
                && messagesWithCells(ports).isEmpty()) {
            throw new RefusedException(
                    "--inject and the --link flags act on messages, and this exchange sends none. Use ghosts wider than 0, with a periodic axis or several subdomains.");
        }
    }

    /** Chooses the message to harm, among the first that there are. */
    void aimAt(List<Port> ports) {
        if (victim == null && (fault == Fault.CORRUPT || fault == Fault.DROP)) {
            List<Victim> messages = messagesWithCells(ports);
            victim = messages.isEmpty() ? null : messages.get(random.nextInt(messages.size()));
        }
    }

    private static List<Victim> messagesWithCells(List<Port> ports) {
        List<Victim> messages = new ArrayList<>();
        for (int port = 0; port < ports.size(); port++) {
            List<Port.Link> links = ports.get(port).links();
            for (int link = 0; link < links.size(); link++) {
                if (links.get(link).receive().bytes() > 0) {
                    messages.add(new Victim(port, link));
                }
            }
        }
        return messages;
    }

    boolean delays() {
        return settings.delays();
    }

    /** Takes out of {@code ready} the messages that are still on their way. */
    void holdBack(Mailbox receiver, BitSet ready) {
        if (settings.isPlain()) {
            return;
        }
        long now = System.nanoTime();
        for (int link = ready.nextSetBit(0); link >= 0; link = ready.nextSetBit(link + 1)) {
            Mailbox sender = receiver.peers[link];
            boolean inFlight = delays() && !(sender.departed && now - sender.departure >= delayNanos(receiver, link));
            if (inFlight || (fault == Fault.REORDER && random.nextInt(4) != 0)) {
                ready.clear(link);
            }
        }
    }

    /** The time that a port's slowest incoming message spends on its link. */
    long longestDelayNanos(Mailbox receiver) {
        long longest = 0;
        for (int link = 0; delays() && link < receiver.peers.length; link++) {
            longest = Math.max(longest, delayNanos(receiver, link));
        }
        return longest;
    }

    private long delayNanos(Mailbox receiver, int link) {
        double seconds = receiver.port.links().get(link).receive().bytes()
                / settings.bytesPerSecond().orElse(Double.POSITIVE_INFINITY);
        return (long) (settings.latency().toNanos() + seconds * 1e9);
    }

    /** Whether this link's messages never arrive. */
    boolean drops(Mailbox receiver, int link) {
        return fault == Fault.DROP && new Victim(receiver.index, link).equals(victim);
    }

    /** Flips one bit if the chosen message is among those just copied, and returns only once that is done. */
    void corrupt(Mailbox receiver, BitSet delivered, Stream stream) {
        if (fault == Fault.CORRUPT
                && victim != null
                && receiver.turn == 0
                && victim.port() == receiver.index
                && delivered.get(victim.link())) {
            Memory message = receiver.port.links().get(victim.link()).receive();
            Memory spot = message.slice(random.nextLong(message.bytes()), 1);
            MemorySegment value = MemorySegment.ofArray(new byte[1]);
            stream.download(spot, value);
            value.set(JAVA_BYTE, 0, (byte) (value.get(JAVA_BYTE, 0) ^ (1 << random.nextInt(Byte.SIZE))));
            stream.upload(value, spot);
        }
    }
}
