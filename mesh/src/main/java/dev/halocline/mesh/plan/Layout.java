package dev.halocline.mesh.plan;

import dev.halocline.mesh.Box;

/** A box of cells stored densely, x fastest. Strides and offsets are in bytes. */
public record Layout(Box box, int elementBytes) {
    public long rowStride() {
        return (long) (box.x1() - box.x0()) * elementBytes;
    }

    public long planeStride() {
        return Math.multiplyExact(rowStride(), box.y1() - box.y0());
    }

    /** The size in memory, or {@link Long#MAX_VALUE} if it is more than that. */
    public long bytes() {
        double estimate = (double) rowStride() * (box.y1() - box.y0()) * (box.z1() - box.z0());
        return estimate < 0x1p62 ? planeStride() * (box.z1() - box.z0()) : Long.MAX_VALUE;
    }

    /** Where a box within this one starts. */
    public long offsetOf(Box part) {
        return (part.z0() - box.z0()) * planeStride()
                + (part.y0() - box.y0()) * rowStride()
                + (long) (part.x0() - box.x0()) * elementBytes;
    }

    Region region(int slot, Box part) {
        return new Region(slot, offsetOf(part), rowStride(), planeStride());
    }
}
