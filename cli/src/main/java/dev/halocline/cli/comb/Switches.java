package dev.halocline.cli.comb;

import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/** What the user has enabled and disabled of one kind of thing. The last word on each counts. */
final class Switches<E extends Enum<E>> {
    private final Set<E> on = new TreeSet<>();
    private final Set<E> off = new TreeSet<>();

    void set(Collection<E> things, boolean enable) {
        (enable ? on : off).addAll(things);
        (enable ? off : on).removeAll(things);
    }

    /** Those that the user enabled, in their natural order. */
    Set<E> asked() {
        return Collections.unmodifiableSet(on);
    }

    /** The same, and those of the defaults that the user left alone. */
    Set<E> enabled(Collection<E> defaults) {
        Set<E> all = new TreeSet<>(defaults);
        all.removeAll(off);
        all.addAll(on);
        return all;
    }
}
