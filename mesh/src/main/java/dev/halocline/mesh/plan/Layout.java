package dev.halocline.mesh.plan;

import dev.halocline.mesh.Box;

/**
 * How a box of cells is stored, x fastest. Strides and offsets are in bytes.
 *
 * @param lead how far the first cell lies beyond the aligned address that a table's slot is given
 */
public record Layout(Box box, int elementBytes, long rowStride, long planeStride, int lead) {
    /** The alignment of a slot, which is the widest access that a device makes. */
    public static final int ALIGNMENT = 16;

    /** With no gaps. */
    public Layout(Box box, int elementBytes) {
        this(
                box,
                elementBytes,
                (long) (box.x1() - box.x0()) * elementBytes,
                saturated((long) (box.x1() - box.x0()) * elementBytes, box.y1() - box.y0()),
                0);
    }

    /** The slot for memory whose first cell is at an address. */
    public static long slot(long address) {
        return address & -ALIGNMENT;
    }

    /** A size, rounded up so that what follows it is aligned. */
    public static long aligned(long bytes) {
        return Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
    }

    /** From the first cell to the end of the last, or {@link Long#MAX_VALUE} if it is more than that. */
    public long bytes() {
        if (saturated(planeStride, box.z1() - box.z0()) == Long.MAX_VALUE) {
            return Long.MAX_VALUE;
        }
        return offsetOf(box.x1(), box.y1() - 1, box.z1() - 1);
    }

    private static long saturated(long bytes, int times) {
        return (double) bytes * times < 0x1p62 ? bytes * times : Long.MAX_VALUE;
    }

    /** How far from the first cell a box within this one starts. */
    public long offsetOf(Box part) {
        return offsetOf(part.x0(), part.y0(), part.z0());
    }

    private long offsetOf(int x, int y, int z) {
        return (z - box.z0()) * planeStride + (y - box.y0()) * rowStride + (long) (x - box.x0()) * elementBytes;
    }

    Region region(int slot, Box part) {
        return new Region(slot, lead + offsetOf(part), rowStride, planeStride);
    }
}
