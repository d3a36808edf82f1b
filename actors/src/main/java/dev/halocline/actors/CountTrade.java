package dev.halocline.actors;

import dev.halocline.transport.Gathering;
import dev.halocline.transport.Ranks;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Queue;

/**
 * Tells every subdomain how many elements each other will send it. Counts that cross ranks go through a gathering, a
 * page at a time, until the rank that has the most is done.
 */
final class CountTrade implements AutoCloseable {
    /** A page starts with the number of its rank's counts that were still to go, or with this. */
    private static final long REFUSED = -1;

    /** Each is two longs: the sender and the receiver, and the count. */
    private static final int COUNTS_PER_PAGE = 64;

    private record Count(int sender, int receiver, int elements) {}

    private final Resources resources;
    private final Ranks ranks;
    private final long[] page = new long[1 + 2 * COUNTS_PER_PAGE];
    private final Gathering gathering;
    private final Queue<Count> toGo = new ArrayDeque<>();
    private List<Meetings.Announcement> announcements = List.of();
    private boolean refused;

    CountTrade(Resources resources, Ranks ranks) {
        this.resources = resources;
        this.ranks = ranks;
        gathering = ranks.openGathering(page.length);
    }

    /** @param all those of this process's subdomains, in order */
    void start(List<Meetings.Announcement> all, boolean refusing) {
        announcements = all;
        refused = refusing;
        toGo.clear();
        for (int port = 0; port < all.size(); port++) {
            Manifest outgoing = all.get(port).outgoing();
            for (int place = 0; place < outgoing.size(); place++) {
                int receiver = outgoing.subdomain(place);
                Count count = new Count(resources.subdomains().get(port), receiver, outgoing.countOf(receiver));
                if (!deliver(count)) {
                    toGo.add(count);
                }
            }
        }
        startPage();
    }

    /** Returns whether the receiver is here. */
    private boolean deliver(Count count) {
        int port = Collections.binarySearch(resources.subdomains(), count.receiver());
        if (port >= 0) {
            announcements.get(port).incoming().add(count.sender(), count.elements());
        }
        return port >= 0;
    }

    private void startPage() {
        page[0] = refused ? REFUSED : toGo.size();
        for (int at = 1; at < page.length && !toGo.isEmpty(); at += 2) {
            Count count = toGo.remove();
            page[at] = (long) count.sender() << Integer.SIZE | count.receiver();
            page[at + 1] = count.elements();
        }
        gathering.start(page);
    }

    /** Makes what progress it can, and says whether the trade is done. */
    boolean poll() {
        if (!gathering.poll()) {
            return false;
        }
        boolean more = false;
        for (int rank = 0; rank < ranks.size(); rank++) {
            long counts = gathering.get(rank, 0);
            refused |= counts == REFUSED;
            more |= counts > COUNTS_PER_PAGE;
            for (int i = 0; i < Math.min(counts, COUNTS_PER_PAGE); i++) {
                long ends = gathering.get(rank, 1 + 2 * i);
                var _ = deliver(
                        new Count((int) (ends >> Integer.SIZE), (int) ends, (int) gathering.get(rank, 2 + 2 * i)));
            }
        }
        if (refused || !more) {
            return true;
        }
        startPage();
        return false;
    }

    boolean wasRefused() {
        return refused;
    }

    int awaitedRank() {
        return gathering.awaitedRank();
    }

    @Override
    public void close() {
        gathering.close();
    }
}
