package dev.halocline.mesh;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The whole grid of a simulation.
 *
 * @param axes 1, 2 or 3
 * @param size the cells along each axis, with 1 on the axes that the grid lacks
 * @param periodicAxes the axes along which the grid wraps around
 */
public record Grid(int axes, Extent size, Set<Axis> periodicAxes) {
    /** The most cells along one axis. */
    public static final int MAX_CELLS_PER_AXIS = 2_000_000_000;

    /** Far beyond any machine's memory, and small enough that byte counts fit a long. */
    private static final double MAX_CELLS = 1e16;

    /** Refuses an empty or oversized grid, and anything said of an axis that it lacks. */
    public Grid {
        if (axes < 1 || axes > 3) {
            throw new RefusedException("A grid cannot have %d axes. Use 1, 2 or 3.".formatted(axes));
        }
        String typed = size.toString(axes);
        for (Axis axis : Axis.ALL) {
            int cells = size.on(axis);
            if (cells < 1 || cells > MAX_CELLS_PER_AXIS) {
                throw new RefusedException(
                        "%s has %d cells in %s. Use 1 to %d.".formatted(typed, cells, axis, MAX_CELLS_PER_AXIS));
            }
            if (!Axis.ALL.subList(0, axes).contains(axis) && (cells != 1 || periodicAxes.contains(axis))) {
                throw new RefusedException("The grid %s has no %s axis. Leave %s out.".formatted(typed, axis, axis));
            }
        }
        if ((double) size.x() * size.y() * size.z() > MAX_CELLS) {
            throw new RefusedException(typed + " has more than 10^16 cells. Use a smaller grid.");
        }
        EnumSet<Axis> inOrder = EnumSet.noneOf(Axis.class);
        inOrder.addAll(periodicAxes);
        periodicAxes = Collections.unmodifiableSet(inOrder);
    }

    /**
     * {@return a grid that is not periodic}
     *
     * @param cells the cells along x, and along y and z if it has them
     */
    public static Grid of(int... cells) {
        Extent size = new Extent(
                cells.length > 0 ? cells[0] : 1, cells.length > 1 ? cells[1] : 1, cells.length > 2 ? cells[2] : 1);
        return new Grid(cells.length, size, Set.of());
    }

    /** {@return this grid, periodic along all of its axes} */
    public Grid periodic() {
        return new Grid(axes, size, Set.copyOf(Axis.ALL.subList(0, axes)));
    }

    /**
     * {@return this grid, periodic along the given axes only}
     *
     * @param along the axes
     */
    public Grid periodic(Axis... along) {
        return new Grid(axes, size, Set.copyOf(List.of(along)));
    }

    /**
     * {@return whether the grid has an axis}
     *
     * @param axis the axis
     */
    public boolean has(Axis axis) {
        return Axis.ALL.indexOf(axis) < axes;
    }

    /**
     * {@return whether the grid wraps around along an axis}
     *
     * @param axis the axis
     */
    public boolean isPeriodic(Axis axis) {
        return periodicAxes.contains(axis);
    }

    /** {@return all the cells} */
    public Box box() {
        return Box.of(size);
    }

    @Override
    public String toString() {
        return size.toString(axes);
    }
}
