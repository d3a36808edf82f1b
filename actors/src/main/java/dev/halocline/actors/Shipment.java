package dev.halocline.actors;

import dev.halocline.ListExchange;
import dev.halocline.gpu.ComposedTable;
import dev.halocline.gpu.Memory;
import dev.halocline.gpu.PreparedTable;
import dev.halocline.mesh.plan.CopyTable;
import dev.halocline.mesh.plan.SubdomainPlan;
import dev.halocline.transport.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One subdomain's buffers and links in one list exchange. The turns are those of any {@link SubdomainExchange}, to which
 * it gives tables and links that change. All of a process's subdomains change theirs at the same stage.
 */
final class Shipment {
    private final int channel;
    private final SubdomainElements part;
    private final Cargo cargo;
    private final GrowingMemory send;
    private final GrowingMemory receive;
    private @Nullable SubdomainExchange turns;
    private boolean linked;

    Shipment(int channel, SubdomainElements part, Cargo cargo) {
        this.channel = channel;
        this.part = part;
        this.cargo = cargo;
        send = part.list().source().forMessages();
        receive = part.list().source().forMessages();
    }

    /** Its plan until it has lists. A subdomain with no other link has an empty one to itself, and so takes every turn. */
    static SubdomainPlan idlePlan(int subdomain) {
        CopyTable empty = new CopyTable(List.of(), CopyTable.Side.SOURCE);
        return new SubdomainPlan(
                List.of(new SubdomainPlan.Link(subdomain, 0, 0, 0, 0)), List.of(), empty, empty, empty);
    }

    Cargo cargo() {
        return cargo;
    }

    PreparedTable pack() {
        return (ComposedTable) (stream, _, _) -> cargo.pack(stream, send.address());
    }

    PreparedTable unpack() {
        return (ComposedTable) (stream, _, _) -> cargo.unpack(stream, receive.address());
    }

    /** Returns the port to open the channel with. */
    Port join(SubdomainExchange exchange) {
        turns = exchange;
        return link(new Manifest(), new Manifest()).port();
    }

    /** Gets ready for a turn, and returns the new links if it needs any. */
    Optional<Meetings.Relink> begin() {
        boolean changed = cargo.begin();
        part.makeRoom((long) part.count() + part.ghosts());
        part.countInFlight(1);
        return changed || !linked ? Optional.of(link()) : Optional.empty();
    }

    void end() {
        part.countInFlight(-1);
        cargo.end();
    }

    Optional<Meetings.Relink> onListsChanged() {
        return linked ? Optional.of(link()) : Optional.empty();
    }

    ListExchange.Size needed() {
        return new ListExchange.Size(cargo.outgoing().total(), cargo.incoming().total());
    }

    ListExchange.Size capacity() {
        long bytes = cargo.layout().bytes();
        return new ListExchange.Size(
                send.memory().bytes() / bytes, receive.memory().bytes() / bytes);
    }

    Meetings.Relink reserve(ListExchange.Size size) {
        cargo.reserve(size.send());
        send.reserve(Math.multiplyExact(size.send(), cargo.layout().bytes()));
        receive.reserve(Math.multiplyExact(size.receive(), cargo.layout().bytes()));
        return link();
    }

    Optional<Meetings.Relink> shrinkToFit() {
        if (linked) {
            cargo.shrinkToFit();
            send.shrinkToFit();
            receive.shrinkToFit();
        }
        return onListsChanged();
    }

    Meetings.Relink release() {
        cargo.release();
        send.release();
        receive.release();
        linked = false;
        return link(new Manifest(), new Manifest());
    }

    private Meetings.Relink link() {
        linked = true;
        return link(cargo.outgoing(), cargo.incoming());
    }

    private Meetings.Relink link(Manifest outgoing, Manifest incoming) {
        long bytes = cargo.layout().bytes();
        Memory sent = send.need(outgoing.total() * bytes);
        Memory received = receive.need(incoming.total() * bytes);
        int[] neighbours =
                outgoing.size() + incoming.size() == 0 ? new int[] {part.subdomain()} : outgoing.union(incoming);
        Objects.requireNonNull(turns).relink(neighbours, sent.bytes(), received.bytes());
        List<Port.Link> links = new ArrayList<>(neighbours.length);
        long sendAt = 0;
        long receiveAt = 0;
        for (int neighbour : neighbours) {
            Memory out = sent.slice(sendAt, outgoing.countOf(neighbour) * bytes);
            Memory in = received.slice(receiveAt, incoming.countOf(neighbour) * bytes);
            links.add(
                    new Port.Link(neighbour, part.list().resources().placement().rankOf(neighbour), out, in));
            sendAt += out.bytes();
            receiveAt += in.bytes();
        }
        OptionalLong room =
                OptionalLong.of(send.memory().bytes() + receive.memory().bytes());
        return new Meetings.Relink(channel, new Port(part.subdomain(), links, Optional.empty(), room));
    }
}
