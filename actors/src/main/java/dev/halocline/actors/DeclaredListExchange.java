package dev.halocline.actors;

import dev.halocline.Field;
import dev.halocline.ListExchange;
import dev.halocline.Subdomain;
import dev.halocline.mesh.RefusedException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** An exchange of elements as its domain knows it: an exchange of no fields, with stages of its own around each turn. */
final class DeclaredListExchange implements ListExchange {
    private final String name;
    private final DeclaredElements elements;

    /** Empty for a migration, which takes all the list's arrays. */
    private final Optional<List<DeclaredArray>> arrays;

    private final DeclaredExchange exchange;
    private final Map<Integer, Shipment> shipments;

    DeclaredListExchange(
            String name,
            DeclaredElements elements,
            Optional<List<DeclaredArray>> arrays,
            Map<Integer, ? extends Cargo> cargoes) {
        this.name = name;
        this.elements = elements;
        this.arrays = arrays;
        exchange = elements.resources().declarations().exchangeFor(this);
        shipments = elements.forEachPart(
                part -> new Shipment(exchange.index(), part, Objects.requireNonNull(cargoes.get(part.subdomain()))));
    }

    DeclaredExchange exchange() {
        return exchange;
    }

    Shipment shipment(int subdomain) {
        return Objects.requireNonNull(shipments.get(subdomain));
    }

    Shipment of(Subdomain subdomain) {
        return shipment(elements.of(subdomain).subdomain());
    }

    boolean isMigration() {
        return arrays.isEmpty();
    }

    boolean sharesArraysWith(DeclaredListExchange other) {
        return !Collections.disjoint(arrays.orElse(elements.arrays()), other.arrays.orElse(other.elements.arrays()));
    }

    List<Stage> beforeStart() {
        Stage begin = meet(Shipment::begin);
        if (!isMigration()) {
            return List.of(begin);
        }
        return List.of(
                new Stage.Task(subdomain -> routing(subdomain).look(subdomain)),
                new Stage.Drain(),
                new Stage.Meet(subdomain -> routing(subdomain).announce()),
                begin);
    }

    private Routing routing(Subdomain subdomain) {
        return ((Migration) of(subdomain).cargo()).routing();
    }

    Stage afterFinish() {
        return new Stage.Task(subdomain -> of(subdomain).end());
    }

    Stage release() {
        return meet(shipment -> Optional.of(shipment.release()));
    }

    private Stage meet(Function<Shipment, Optional<Meetings.Relink>> change) {
        return new Stage.Meet(subdomain -> change.apply(of(subdomain))
                .map(relink -> new Meetings.Connection(List.of(relink)))
                .orElse(null));
    }

    @Override
    public List<Field> fields() {
        return List.of();
    }

    @Override
    public Size needed(Subdomain subdomain) {
        return of(subdomain).needed();
    }

    @Override
    public Size capacity(Subdomain subdomain) {
        return of(subdomain).capacity();
    }

    @Override
    public void reserve(Size size) {
        if (Math.min(size.send(), size.receive()) < 0 || Math.max(size.send(), size.receive()) > Integer.MAX_VALUE) {
            throw new RefusedException("Buffers cannot have room for %d and %d elements. Use 0 to %d."
                    .formatted(size.send(), size.receive(), Integer.MAX_VALUE));
        }
        elements.domain().runAside(meet(shipment -> Optional.of(shipment.reserve(size))));
    }

    @Override
    public void shrinkToFit() {
        elements.domain().runAside(meet(Shipment::shrinkToFit));
    }

    @Override
    public String toString() {
        return name;
    }
}
