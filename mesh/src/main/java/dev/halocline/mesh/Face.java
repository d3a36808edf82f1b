package dev.halocline.mesh;

import java.util.Locale;

/** One of the six sides of a grid. */
public enum Face {
    /** Below the first x. */
    X_LOW(Axis.X, false),
    /** Above the last x. */
    X_HIGH(Axis.X, true),
    /** Below the first y. */
    Y_LOW(Axis.Y, false),
    /** Above the last y. */
    Y_HIGH(Axis.Y, true),
    /** Below the first z. */
    Z_LOW(Axis.Z, false),
    /** Above the last z. */
    Z_HIGH(Axis.Z, true);

    private final Axis axis;
    private final boolean high;

    Face(Axis axis, boolean high) {
        this.axis = axis;
        this.high = high;
    }

    /** {@return the axis that crosses it} */
    public Axis axis() {
        return axis;
    }

    /** {@return whether it lies at the end of its axis} */
    public boolean isHigh() {
        return high;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
