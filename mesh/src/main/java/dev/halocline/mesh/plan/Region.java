package dev.halocline.mesh.plan;

/** One side of a {@link BoxCopy}: rows of bytes, placed relative to the address that is given for {@code slot}. */
public record Region(int slot, long offset, long rowStride, long planeStride) {
    /** The same region, starting that many bytes, rows and planes further on. */
    public Region advance(long bytes, int rows, int planes) {
        return new Region(slot, offset + bytes + rows * rowStride + planes * planeStride, rowStride, planeStride);
    }
}
