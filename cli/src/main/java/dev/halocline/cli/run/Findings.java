package dev.halocline.cli.run;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What checks have found.
 *
 * @param filled ghost cells checked that an exchange must fill
 * @param untouched ghost cells checked that it must leave alone
 * @param wrong how many of either held something else
 */
record Findings(long filled, long untouched, long wrong, Optional<WrongCell> first) {
    static final Findings NONE = new Findings(0, 0, 0, Optional.empty());

    /** {@code found} and {@code expected} are the cell's bits. */
    record WrongCell(long step, int subdomain, int field, int x, int y, int z, long found, long expected) {}

    Findings plus(Findings other) {
        return new Findings(
                filled + other.filled,
                untouched + other.untouched,
                wrong + other.wrong,
                Stream.concat(first.stream(), other.first.stream())
                        .min(Comparator.comparingLong(WrongCell::step).thenComparingInt(WrongCell::subdomain)));
    }
}
