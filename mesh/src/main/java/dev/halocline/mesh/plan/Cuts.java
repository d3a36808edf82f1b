package dev.halocline.mesh.plan;

import java.util.Collections;
import java.util.List;

/**
 * One axis of {@code cells} cells, cut into {@code parts} parts.
 *
 * @param starts the first cell of each part; if empty the parts are even, and the first ones take the remainder
 */
record Cuts(int cells, int parts, List<Integer> starts) {
    Cuts(int cells, int parts) {
        this(cells, parts, List.of());
    }

    /** The first cell of a part. One past the last part starts at the end of the axis. */
    int start(int part) {
        return part < starts.size() ? starts.get(part) : part * (cells / parts) + Math.min(part, cells % parts);
    }

    int partOf(int cell) {
        if (!starts.isEmpty()) {
            int found = Collections.binarySearch(starts, cell);
            return found >= 0 ? found : -found - 2;
        }
        int narrow = cells / parts;
        int inWideParts = (cells % parts) * (narrow + 1);
        return cell < inWideParts ? cell / (narrow + 1) : cells % parts + (cell - inWideParts) / narrow;
    }
}
