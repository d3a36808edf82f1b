package dev.halocline.mesh;

/**
 * How many layers of ghost cells lie on each side of a subdomain.
 *
 * @param low the layers below its first cell, on each axis
 * @param high the layers above its last cell, on each axis
 */
public record Ghost(Extent low, Extent high) {
    /** The most layers on one side. With {@link Grid#MAX_CELLS_PER_AXIS}, it keeps every coordinate an int. */
    public static final int MAX_WIDTH = 1_000_000;

    /** Refuses more than {@link #MAX_WIDTH} layers. */
    public Ghost {
        for (Axis axis : Axis.ALL) {
            int width = Math.max(low.on(axis), high.on(axis));
            if (width > MAX_WIDTH) {
                throw new RefusedException(
                        "%d ghost layers in %s are too many. Use at most %d.".formatted(width, axis, MAX_WIDTH));
            }
        }
    }

    /**
     * {@return the same width on both sides of every axis that the grid has}
     *
     * @param width the layers
     */
    public static Ghost of(int width) {
        return of(width, width, width);
    }

    /**
     * {@return one width for both sides of each axis}
     *
     * @param x the layers along x
     * @param y the layers along y
     * @param z the layers along z
     */
    public static Ghost of(int x, int y, int z) {
        Extent widths = new Extent(x, y, z);
        return new Ghost(widths, widths);
    }

    /**
     * {@return these widths, with none on the axes that a grid lacks}
     *
     * @param grid the grid
     */
    public Ghost on(Grid grid) {
        return new Ghost(
                Extent.of(axis -> grid.has(axis) ? low.on(axis) : 0),
                Extent.of(axis -> grid.has(axis) ? high.on(axis) : 0));
    }

    @Override
    public String toString() {
        return low.equals(high) ? low.toString() : low + " below and " + high + " above";
    }
}
