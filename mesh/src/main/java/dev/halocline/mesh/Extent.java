package dev.halocline.mesh;

import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/**
 * A count for each axis: of cells, of subdomains or of ghost layers.
 *
 * @param x the count along x
 * @param y the count along y
 * @param z the count along z
 */
public record Extent(int x, int y, int z) {
    /** Refuses negative counts. */
    public Extent {
        if (x < 0 || y < 0 || z < 0) {
            throw new RefusedException("%dx%dx%d has a negative count. Use 0 or more.".formatted(x, y, z));
        }
    }

    /**
     * {@return the extent with the given count on each axis}
     *
     * @param count gives an axis its count
     */
    public static Extent of(ToIntFunction<Axis> count) {
        return new Extent(count.applyAsInt(Axis.X), count.applyAsInt(Axis.Y), count.applyAsInt(Axis.Z));
    }

    /**
     * {@return the count along one axis}
     *
     * @param axis the axis
     */
    public int on(Axis axis) {
        return switch (axis) {
            case X -> x;
            case Y -> y;
            case Z -> z;
        };
    }

    /** {@return the product of the three counts} */
    public long product() {
        return Math.multiplyExact((long) x * y, z);
    }

    /**
     * {@return the first counts as they are typed, such as {@code 64x32}}
     *
     * @param axes how many to show
     */
    public String toString(int axes) {
        return Axis.ALL.stream()
                .limit(axes)
                .map(axis -> Integer.toString(on(axis)))
                .collect(Collectors.joining("x"));
    }

    @Override
    public String toString() {
        return toString(3);
    }
}
