package dev.halocline.actors;

import akka.actor.typed.ActorRef;
import dev.halocline.mesh.RefusedException;
import dev.halocline.transport.Channel;
import dev.halocline.transport.Port;
import dev.halocline.transport.Ranks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where all of a process's subdomains come together when lists change: to tell each other their counts, or to give
 * channels new links. During a step only the progress actor calls it.
 */
final class Meetings implements Watchdog.Awaited, AutoCloseable {
    sealed interface Visit {}

    /** What a subdomain will send. When it resumes, {@code incoming} has been filled. If any refuses, all give up. */
    record Announcement(
            Manifest outgoing, Manifest incoming, @Nullable RefusedException refusal) implements Visit {
        static Announcement of(Manifest outgoing) {
            return new Announcement(outgoing, new Manifest(), null);
        }
    }

    /** A subdomain's new ports, for the same channels as the others'. No other rank takes part. */
    record Connection(List<Relink> relinks) implements Visit {}

    record Relink(int channel, Port port) {}

    private final Resources resources;
    private final Ranks ranks;
    private final Visit[] visits;
    private final BitSet present = new BitSet();
    private final List<ActorRef<SubdomainActor.Command>> waiting = new ArrayList<>();
    private @Nullable CountTrade trade;
    private volatile boolean trading;
    private boolean refused;
    private @Nullable RefusedException refusal;

    Meetings(Resources resources, Ranks ranks) {
        this.resources = resources;
        this.ranks = ranks;
        visits = new Visit[resources.subdomains().size()];
    }

    /** Gets ready for a program, between steps and on all ranks. */
    void prepare(Program program) {
        if (trade == null && program.stages().stream().anyMatch(Stage.Meet.class::isInstance)) {
            trade = new CountTrade(resources, ranks);
        }
    }

    /** Throws, on all ranks, the refusal that cut the last program short, if one did. */
    void throwRefusal() {
        if (refused) {
            refused = false;
            ranks.doTogether("checking lists", () -> {
                if (refusal != null) {
                    throw new RefusedException(String.valueOf(refusal.getMessage()));
                }
            });
        }
    }

    void arrive(int port, ActorRef<SubdomainActor.Command> subdomain, Visit visit, List<Channel> channels) {
        visits[port] = visit;
        present.set(port);
        waiting.add(subdomain);
        if (waiting.size() < visits.length) {
            return;
        }
        switch (visit) {
            case Connection(List<Relink> relinks) -> {
                for (int i = 0; i < relinks.size(); i++) {
                    channels.get(relinks.get(i).channel()).relink(ports(i));
                }
                dismiss(SubdomainActor.Resume.INSTANCE);
            }
            case Announcement _ -> startTrade();
        }
    }

    private List<Port> ports(int relink) {
        return Arrays.stream(visits)
                .map(visit -> ((Connection) visit).relinks().get(relink).port())
                .toList();
    }

    private void startTrade() {
        List<Announcement> all =
                Arrays.stream(visits).map(Announcement.class::cast).toList();
        refusal = all.stream()
                .map(Announcement::refusal)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        Objects.requireNonNull(trade).start(all, refusal != null);
        trading = true;
    }

    /** Returns whether more can come of polling again. */
    boolean poll() {
        if (trading && Objects.requireNonNull(trade).poll()) {
            trading = false;
            refused = trade.wasRefused();
            dismiss(refused ? SubdomainActor.GiveUp.INSTANCE : SubdomainActor.Resume.INSTANCE);
        }
        return trading;
    }

    private void dismiss(SubdomainActor.Command command) {
        present.clear();
        waiting.forEach(subdomain -> subdomain.tell(command));
        waiting.clear();
    }

    @Override
    public boolean lacksHalo() {
        return false;
    }

    @Override
    public String describe(Resources names) {
        int late = Math.min(present.nextClearBit(0), visits.length - 1);
        return (trading
                        ? "rank " + Objects.requireNonNull(trade).awaitedRank()
                        : "subdomain " + names.name(resources.subdomains().get(late)))
                + ", to agree on new lists";
    }

    @Override
    public void close() {
        if (trade != null) {
            trade.close();
        }
    }
}
