package dev.halocline.actors;

import dev.halocline.ElementType;
import dev.halocline.Exchange;
import dev.halocline.Field;
import dev.halocline.Kernel;
import dev.halocline.Storage;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.RefusedException;
import dev.halocline.mesh.Stencil;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What a program has declared on one domain. It grows only between steps, and the actors read it during them. */
final class Declarations {
    private final List<DeclaredStorage> storage = new ArrayList<>();
    private final List<DeclaredExchange> exchanges = new ArrayList<>();
    private final Set<Object> own = Collections.newSetFromMap(new IdentityHashMap<>());

    DeclaredField field(String name, ElementType type, Ghost ghost) {
        if (storage.stream()
                .anyMatch(each -> each instanceof Field field && field.name().equals(name))) {
            throw new RefusedException("The domain has a field named %s already. Use another name.".formatted(name));
        }
        return add(
                storage,
                new DeclaredField(storage.size(), Objects.requireNonNull(name), Objects.requireNonNull(type), ghost));
    }

    DeclaredStorage scratch(long bytes) {
        if (bytes < 1) {
            throw new RefusedException("Scratch memory cannot have %d bytes. Use 1 or more.".formatted(bytes));
        }
        return add(storage, new DeclaredStorage.Scratch(storage.size(), bytes));
    }

    DeclaredExchange exchange(Stencil stencil, Field... fields) {
        List<DeclaredField> members = Arrays.stream(fields).map(this::own).toList();
        if (members.isEmpty() || Set.copyOf(members).size() < members.size()) {
            throw new RefusedException("An exchange cannot be made of the fields %s. Give it one or more, each once."
                    .formatted(members.stream().map(Field::name).toList()));
        }
        return add(exchanges, new DeclaredExchange(exchanges.size(), Objects.requireNonNull(stencil), members));
    }

    DeclaredKernel kernel(dev.halocline.gpu.Kernel loaded) {
        DeclaredKernel kernel = new DeclaredKernel(loaded);
        own.add(kernel);
        return kernel;
    }

    private <T> T add(List<? super T> list, T declared) {
        list.add(declared);
        own.add(declared);
        return declared;
    }

    /** What the ranks must agree on. Their plans follow from this and the split. */
    Map<String, String> facts() {
        Map<String, String> facts = new HashMap<>();
        for (DeclaredStorage each : storage) {
            if (each instanceof DeclaredField field) {
                facts.put("the field " + field.name(), field.type() + " with ghosts " + field.ghost());
            }
        }
        for (DeclaredExchange exchange : exchanges) {
            facts.put(
                    "the fields and stencil of exchange " + (exchange.index() + 1),
                    exchange.members().stream().map(Field::name).toList() + " "
                            + exchange.stencil().name().toLowerCase(Locale.ROOT));
        }
        return facts;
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
        return (DeclaredExchange) checked(exchange);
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
