package dev.halocline.mesh.plan;

/** One axis of {@code cells} cells, cut into {@code parts} parts. The first parts take the remainder. */
record Cuts(int cells, int parts) {
    /** The first cell of a part. One past the last part starts at the end of the axis. */
    int start(int part) {
        return part * (cells / parts) + Math.min(part, cells % parts);
    }

    int partOf(int cell) {
        int narrow = cells / parts;
        int inWideParts = (cells % parts) * (narrow + 1);
        return cell < inWideParts ? cell / (narrow + 1) : cells % parts + (cell - inWideParts) / narrow;
    }
}
