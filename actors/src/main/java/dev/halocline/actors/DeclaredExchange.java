package dev.halocline.actors;

import static java.util.stream.Collectors.joining;

import dev.halocline.Exchange;
import dev.halocline.Field;
import dev.halocline.mesh.Stencil;
import java.util.List;

/** An exchange as its domain knows it. Its index is also its place in each subdomain's list and among the channels. */
record DeclaredExchange(int index, Stencil stencil, List<DeclaredField> members) implements Exchange {
    @Override
    public List<Field> fields() {
        return List.copyOf(members);
    }

    @Override
    public String toString() {
        return members.stream().map(Field::name).collect(joining(", ", "the exchange of ", ""));
    }
}
