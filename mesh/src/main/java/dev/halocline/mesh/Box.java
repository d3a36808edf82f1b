package dev.halocline.mesh;

/**
 * A box of cells in the grid's coordinates. Each lower bound is inside it, and each upper bound is not. Ghosts beyond
 * the grid's edge have coordinates below 0, or from the grid's size up.
 *
 * @param x0 the first x
 * @param y0 the first y
 * @param z0 the first z
 * @param x1 one past the last x
 * @param y1 one past the last y
 * @param z1 one past the last z
 */
public record Box(int x0, int y0, int z0, int x1, int y1, int z1) {
    /** Refuses a box that ends before it starts. */
    public Box {
        if (x1 < x0 || y1 < y0 || z1 < z0) {
            throw new RefusedException(
                    "The box from (%d, %d, %d) to (%d, %d, %d) ends before it starts. Give the lower corner first."
                            .formatted(x0, y0, z0, x1, y1, z1));
        }
    }

    /**
     * {@return the box of this size that starts at the origin}
     *
     * @param size cells along each axis
     */
    public static Box of(Extent size) {
        return new Box(0, 0, 0, size.x(), size.y(), size.z());
    }

    /** {@return the number of cells along each axis} */
    public Extent size() {
        return new Extent(x1 - x0, y1 - y0, z1 - z0);
    }

    /**
     * {@return the first coordinate along an axis}
     *
     * @param axis the axis
     */
    public int start(Axis axis) {
        return switch (axis) {
            case X -> x0;
            case Y -> y0;
            case Z -> z0;
        };
    }

    /**
     * {@return one past the last coordinate along an axis}
     *
     * @param axis the axis
     */
    public int end(Axis axis) {
        return switch (axis) {
            case X -> x1;
            case Y -> y1;
            case Z -> z1;
        };
    }

    /**
     * {@return this box with other bounds along one axis}
     *
     * @param axis the axis
     * @param start the first coordinate
     * @param end one past the last
     */
    public Box with(Axis axis, int start, int end) {
        return switch (axis) {
            case X -> new Box(start, y0, z0, end, y1, z1);
            case Y -> new Box(x0, start, z0, x1, end, z1);
            case Z -> new Box(x0, y0, start, x1, y1, end);
        };
    }

    /** {@return the number of cells} */
    public long cells() {
        return size().product();
    }

    /**
     * {@return whether a cell is in the box}
     *
     * @param x the cell's x
     * @param y the cell's y
     * @param z the cell's z
     */
    public boolean contains(int x, int y, int z) {
        return x >= x0 && x < x1 && y >= y0 && y < y1 && z >= z0 && z < z1;
    }

    /**
     * {@return this box with ghost layers around it}
     *
     * @param ghost the layers to add
     */
    public Box grow(Ghost ghost) {
        Extent low = ghost.low();
        Extent high = ghost.high();
        return new Box(x0 - low.x(), y0 - low.y(), z0 - low.z(), x1 + high.x(), y1 + high.y(), z1 + high.z());
    }

    @Override
    public String toString() {
        return "[%d, %d) x [%d, %d) x [%d, %d)".formatted(x0, x1, y0, y1, z0, z1);
    }
}
