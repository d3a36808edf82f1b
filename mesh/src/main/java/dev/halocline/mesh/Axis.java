package dev.halocline.mesh;

import java.util.List;
import java.util.Locale;

/** An axis of a grid. */
public enum Axis {
    /** The first axis, whose cells are adjacent in memory. It is the last axis of a NumPy array. */
    X,
    /** The second axis. */
    Y,
    /** The third axis, slowest in memory. */
    Z;

    /** The three axes, x first. */
    public static final List<Axis> ALL = List.of(X, Y, Z);

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
