package dev.halocline.transport;

import dev.halocline.gpu.Event;
import java.util.BitSet;
import java.util.List;

/**
 * The messages of one exchange. A port's send buffers belong to the channel from {@link #start} until they are reported
 * {@link Listener#sent sent}, and each receive buffer until it is reported to have {@link Listener#arrived arrived}.
 */
public interface Channel {
    /** Hears of progress, from inside {@link #start} or {@link #poll}. */
    interface Listener {
        /**
         * Some of a port's messages, empty ones included, are in their receive buffers once {@code ready} is done.
         *
         * @param links which; the listener may keep the set
         * @param ready also stands for the port's earlier arrivals in this turn
         */
        void arrived(int port, BitSet links, Event ready);

        /** All of a port's send buffers may be written again. */
        void sent(int port);
    }

    /**
     * Begins a port's next turn: one message out and one in on each link. The port has links, everything of its last
     * turn has been reported, and no work still reads its receive buffers. A neighbour may be one turn ahead or behind.
     *
     * @param packed is done once the send buffers hold their messages
     */
    void start(int port, Event packed);

    /**
     * Makes what progress it can.
     *
     * @return whether more can come of polling again, without another {@link #start}
     */
    boolean poll();

    /**
     * Gives all ports other links or buffers, between their turns. It involves no other rank, but the two ends of each link
     * must agree by their next turn. The old buffers may have been freed already.
     *
     * @param ports the same subdomains, which like those that the channel was opened with have a {@link Port#room}
     */
    void relink(List<Port> ports);
}
