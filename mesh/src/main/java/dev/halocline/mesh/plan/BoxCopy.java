package dev.halocline.mesh.plan;

/** A copy of {@code planes} planes of {@code rows} rows of {@code rowBytes} bytes, as part of one message. */
public record BoxCopy(int message, Region source, Region target, long rowBytes, int rows, int planes) {
    /** A copy from the start of one slot to the start of another. */
    public static BoxCopy contiguous(int message, int sourceSlot, int targetSlot, long bytes) {
        return new BoxCopy(message, new Region(sourceSlot, 0, 0, 0), new Region(targetSlot, 0, 0, 0), bytes, 1, 1);
    }

    public long bytes() {
        return rowBytes * rows * planes;
    }
}
