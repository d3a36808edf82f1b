package dev.halocline.actors;

import static java.util.stream.Collectors.joining;

import dev.halocline.Combine;
import dev.halocline.Exchange;
import dev.halocline.Field;
import dev.halocline.mesh.Stencil;
import dev.halocline.mesh.plan.FieldShape;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * An exchange as its domain knows it. Its index is also its place in each subdomain's list and among the channels.
 *
 * @param shapes those of its members, with the layers that it fills
 * @param reverse how it combines ghosts into their owners, if it goes that way
 * @param list what it exchanges in place of fields, if anything
 */
record DeclaredExchange(
        int index,
        Stencil stencil,
        List<DeclaredField> members,
        List<FieldShape> shapes,
        Optional<Combine> reverse,
        Optional<DeclaredListExchange> list)
        implements Exchange {
    DeclaredExchange(
            int index,
            Stencil stencil,
            List<DeclaredField> members,
            List<FieldShape> shapes,
            Optional<Combine> reverse) {
        this(index, stencil, members, shapes, reverse, Optional.empty());
    }

    @Override
    public List<Field> fields() {
        return List.copyOf(members);
    }

    /** All that two ranks must agree on. */
    String describe() {
        if (list.isPresent()) {
            return toString();
        }
        return members.stream().map(Field::name).toList() + " " + stencil.name().toLowerCase(Locale.ROOT)
                + shapes.stream()
                        .filter(shape -> !shape.layers().equals(shape.ghost()))
                        .map(shape -> ", layers " + shape.layers())
                        .findFirst()
                        .orElse("")
                + reverse.map(combine -> ", reversed with " + combine).orElse("");
    }

    @Override
    public String toString() {
        if (list.isPresent()) {
            return list.get().toString();
        }
        return members.stream()
                .map(Field::name)
                .collect(joining(", ", reverse.isPresent() ? "the reverse exchange of " : "the exchange of ", ""));
    }
}
