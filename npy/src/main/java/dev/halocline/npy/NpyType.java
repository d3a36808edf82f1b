package dev.halocline.npy;

import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The type of an array's cells.
 *
 * @param kind what sort of number a cell is
 * @param bytes the size of a cell, both halves of a complex number together
 * @param order the byte order in the file; always the native one for cells of one byte, which have none
 */
public record NpyType(Kind kind, int bytes, ByteOrder order) {
    private static final Pattern DESCR = Pattern.compile("([<>|=]?)([a-z])([0-9]{1,2})");

    /** The sorts of number, each with NumPy's letter for it and its least and greatest size in bytes. */
    public enum Kind {
        BOOL('b', 1, 1),
        INT('i', 1, 8),
        UINT('u', 1, 8),
        FLOAT('f', 2, 16),
        COMPLEX('c', 8, 32);

        private final char letter;
        private final int least;
        private final int greatest;

        Kind(char letter, int least, int greatest) {
            this.letter = letter;
            this.least = least;
            this.greatest = greatest;
        }

        private boolean comesIn(int bytes) {
            return bytes >= least && bytes <= greatest && Integer.bitCount(bytes) == 1;
        }
    }

    /** Rejects a size that the kind does not come in. */
    public NpyType {
        if (!kind.comesIn(bytes)) {
            throw new IllegalArgumentException("There is no %s type of %s bytes.".formatted(kind, bytes));
        }
        if (bytes == 1) {
            order = ByteOrder.nativeOrder();
        }
    }

    /** The type that a header names, if it is a number or a boolean. */
    static Optional<NpyType> parse(String descr) {
        Matcher parts = DESCR.matcher(descr);
        if (!parts.matches()) {
            return Optional.empty();
        }
        ByteOrder order = switch (parts.group(1)) {
            case "<" -> ByteOrder.LITTLE_ENDIAN;
            case ">" -> ByteOrder.BIG_ENDIAN;
            default -> ByteOrder.nativeOrder();
        };
        char letter = parts.group(2).charAt(0);
        int bytes = Integer.parseInt(parts.group(3));
        return Arrays.stream(Kind.values())
                .filter(kind -> kind.letter == letter && kind.comesIn(bytes))
                .findAny()
                .map(kind -> new NpyType(kind, bytes, order));
    }

    /** {@return the type as a header spells it, such as {@code <f8}} */
    String descr() {
        String mark = bytes == 1 ? "|" : order.equals(ByteOrder.LITTLE_ENDIAN) ? "<" : ">";
        return mark + kind.letter + bytes;
    }

    /** {@return NumPy's name for the type, such as {@code float64}} */
    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        return kind == Kind.BOOL ? name : name + bytes * Byte.SIZE;
    }
}
