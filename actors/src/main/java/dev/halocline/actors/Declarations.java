package dev.halocline.actors;

import dev.halocline.Boundary;
import dev.halocline.Combine;
import dev.halocline.ElementType;
import dev.halocline.Exchange;
import dev.halocline.Field;
import dev.halocline.IndexHalo;
import dev.halocline.Kernel;
import dev.halocline.ListExchange;
import dev.halocline.Reduction;
import dev.halocline.Storage;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Face;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.RefusedException;
import dev.halocline.mesh.Stencil;
import dev.halocline.mesh.plan.FieldShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** What a program has declared on one domain. It grows only between steps, and the actors read it during them. */
final class Declarations {
    private final List<DeclaredStorage> storage = new ArrayList<>();
    private final List<DeclaredExchange> exchanges = new ArrayList<>();
    private final Set<Object> own = Collections.newSetFromMap(new IdentityHashMap<>());

    private final List<DeclaredReduction> reductions = new ArrayList<>();
    private final List<DeclaredElements> lists = new ArrayList<>();
    private final Boundaries boundaries;

    Declarations(Grid grid) {
        boundaries = new Boundaries(grid);
    }

    DeclaredField field(String name, ElementType type, FieldShape shape, Map<Box, Long> addresses) {
        if (storage.stream()
                .anyMatch(each -> each instanceof Field field && field.name().equals(name))) {
            throw new RefusedException("The domain has a field named %s already. Use another name.".formatted(name));
        }
        return add(storage, new DeclaredField(storage.size(), Objects.requireNonNull(name), type, shape, addresses));
    }

    void boundary(Field field, Boundary boundary, Face... faces) {
        DeclaredField walled = own(field);
        if (exchanges.stream().anyMatch(exchange -> exchange.members().contains(walled))) {
            throw new RefusedException(
                    "An exchange of %s has been made already. Set its boundaries before that, and use a custom one if it is to change."
                            .formatted(field));
        }
        boundaries.set(walled, boundary, faces);
    }

    Boundaries boundaries() {
        return boundaries;
    }

    DeclaredStorage scratch(long bytes) {
        if (bytes < 1) {
            throw new RefusedException("Scratch memory cannot have %d bytes. Use 1 or more.".formatted(bytes));
        }
        return add(storage, new DeclaredStorage.Scratch(storage.size(), bytes));
    }

    DeclaredExchange exchange(Stencil stencil, Optional<Ghost> layers, Field... fields) {
        List<DeclaredField> members = Arrays.stream(fields).map(this::own).toList();
        if (members.isEmpty() || Set.copyOf(members).size() < members.size()) {
            throw new RefusedException("An exchange cannot be made of the fields %s. Give it one or more, each once."
                    .formatted(members.stream().map(Field::name).toList()));
        }
        List<FieldShape> shapes = members.stream()
                .map(field -> layers.map(some -> nearest(field, some)).orElse(field.shape()))
                .toList();
        return add(
                exchanges,
                new DeclaredExchange(
                        exchanges.size(), Objects.requireNonNull(stencil), members, shapes, Optional.empty()));
    }

    private static FieldShape nearest(DeclaredField field, Ghost layers) {
        Ghost stored = field.ghost();
        if (Axis.ALL.stream()
                .anyMatch(axis -> layers.low().on(axis) > stored.low().on(axis)
                        || layers.high().on(axis) > stored.high().on(axis))) {
            throw new RefusedException(
                    "The field %s has ghosts %s, so an exchange cannot fill %s. Ask for fewer layers, or give the field more."
                            .formatted(field.name(), stored, layers));
        }
        return field.shape().withLayers(layers);
    }

    DeclaredExchange reverse(Exchange exchange, Combine combine) {
        DeclaredExchange forward = ofFields(exchange, "a reverse");
        if (forward.reverse().isPresent()) {
            throw new RefusedException(
                    "There is no reverse of %s. Use the exchange that it was made from.".formatted(forward));
        }
        forward.members().forEach(field -> field.scalar("a reverse exchange"));
        return add(
                exchanges,
                new DeclaredExchange(
                        exchanges.size(),
                        forward.stencil(),
                        forward.members(),
                        forward.shapes(),
                        Optional.of(combine)));
    }

    DeclaredElements elements(DeclaredElements list) {
        if (lists.stream().map(DeclaredElements::name).anyMatch(list.name()::equals)) {
            throw new RefusedException(
                    "The domain has a list named %s already. Use another name.".formatted(list.name()));
        }
        return add(lists, list);
    }

    List<DeclaredElements> lists() {
        return List.copyOf(lists);
    }

    DeclaredExchange exchangeFor(DeclaredListExchange list) {
        return add(
                exchanges,
                new DeclaredExchange(
                        exchanges.size(),
                        Stencil.BOX,
                        List.of(),
                        List.of(),
                        Optional.empty(),
                        Optional.of(register(list))));
    }

    <T> T register(T declared) {
        own.add(declared);
        return declared;
    }

    DeclaredReduction reduction(Combine combine) {
        return add(reductions, new DeclaredReduction(reductions.size(), Objects.requireNonNull(combine)));
    }

    DeclaredKernel kernel(dev.halocline.gpu.Kernel loaded) {
        return register(new DeclaredKernel(loaded));
    }

    private <T> T add(List<? super T> list, T declared) {
        list.add(declared);
        return register(declared);
    }

    /** What the ranks must agree on. Their plans follow from this and the split. */
    Map<String, String> facts() {
        Map<String, String> facts = new HashMap<>();
        for (DeclaredStorage each : storage) {
            if (each instanceof DeclaredField field) {
                facts.put("the field " + field.name(), field.describe());
                facts.put(
                        "the boundaries of " + field.name(),
                        boundaries.of(field).toString());
            }
        }
        for (DeclaredExchange exchange : exchanges) {
            facts.put("the fields and stencil of exchange " + (exchange.index() + 1), exchange.describe());
        }
        lists.forEach(list -> facts.put("the arrays and halos of " + list, list.describe()));
        facts.put("the reductions", reductions.toString());
        return facts;
    }

    /** How many things have been declared. */
    int count() {
        return own.size();
    }

    List<DeclaredStorage> storage() {
        return List.copyOf(storage);
    }

    List<DeclaredExchange> exchanges() {
        return List.copyOf(exchanges);
    }

    DeclaredField own(Field field) {
        return (DeclaredField) checked(field);
    }

    DeclaredStorage own(Storage piece) {
        return (DeclaredStorage) checked(piece);
    }

    DeclaredExchange own(Exchange exchange) {
        return checked(exchange) instanceof DeclaredListExchange list ? list.exchange() : (DeclaredExchange) exchange;
    }

    /** The exchange, or a refusal of what only one of fields has. */
    DeclaredExchange ofFields(Exchange exchange, String wanted) {
        if (exchange instanceof ListExchange) {
            throw new RefusedException(
                    "Only an exchange of fields has %s, and %s is one of elements.".formatted(wanted, exchange));
        }
        return own(exchange);
    }

    DeclaredHalo own(IndexHalo halo) {
        return (DeclaredHalo) checked(halo);
    }

    DeclaredReduction own(Reduction reduction) {
        return (DeclaredReduction) checked(reduction);
    }

    DeclaredKernel own(Kernel kernel) {
        return (DeclaredKernel) checked(kernel);
    }

    private Object checked(Object declared) {
        if (!own.contains(Objects.requireNonNull(declared))) {
            throw new RefusedException(
                    "This domain did not make %s. Use one that this domain made.".formatted(declared));
        }
        return declared;
    }
}
