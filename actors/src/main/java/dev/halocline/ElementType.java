package dev.halocline;

import dev.halocline.mesh.RefusedException;

/** What each cell of a field holds. An exchange copies elements bit for bit, whatever they mean. */
public final class ElementType {
    /** A Java {@code double}. */
    public static final ElementType FLOAT64 = new ElementType("float64", 8);

    /** A Java {@code float}. */
    public static final ElementType FLOAT32 = new ElementType("float32", 4);

    /** A Java {@code long}. */
    public static final ElementType INT64 = new ElementType("int64", 8);

    /** A Java {@code int}. */
    public static final ElementType INT32 = new ElementType("int32", 4);

    /** The size of NumPy's widest number, a complex of two long doubles. */
    private static final int MAX_BYTES = 32;

    private final String name;
    private final int bytes;

    private ElementType(String name, int bytes) {
        this.name = name;
        this.bytes = bytes;
    }

    /**
     * {@return a type of which only the size is known, read through {@link View#segment}}
     *
     * @param bytes 1 to 32
     */
    public static ElementType opaque(int bytes) {
        if (bytes < 1 || bytes > MAX_BYTES) {
            throw new RefusedException(
                    "An element cannot have %d bytes. Use 1 to %d, or several fields.".formatted(bytes, MAX_BYTES));
        }
        return new ElementType("opaque(" + bytes + ")", bytes);
    }

    /** {@return the size of one element} */
    public int bytes() {
        return bytes;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof ElementType type && name.equals(type.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
