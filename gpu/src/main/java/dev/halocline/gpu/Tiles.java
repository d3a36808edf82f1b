package dev.halocline.gpu;

import dev.halocline.mesh.plan.BoxCopy;
import dev.halocline.mesh.plan.CopyTable;
import dev.halocline.mesh.plan.Region;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Cuts a table's copies into small ones, and sorts them by round and then by their place in the fields.
 *
 * <p>The x faces use a few bytes of each cache line that they touch, and the east end of one row shares its line with
 * the west end of the next. In this order, the second face finds the lines that the first has just fetched.
 */
public final class Tiles {
    private Tiles() {}

    /**
     * The table's copies as tiles.
     *
     * @param maxBytes the most bytes in one tile of a copy
     * @param maxRows the most rows in one tile, over all its planes
     */
    public static List<BoxCopy> of(CopyTable table, ToLongFunction<BoxCopy> maxBytes, int maxRows) {
        List<BoxCopy> tiles = new ArrayList<>();
        for (BoxCopy copy : table.copies()) {
            if (copy.bytes() > 0) {
                cut(copy, maxBytes.applyAsLong(copy), maxRows, tiles);
            }
        }
        Function<BoxCopy, Region> scattered =
                table.scattered() == CopyTable.Side.SOURCE ? BoxCopy::source : BoxCopy::target;
        tiles.sort(Comparator.comparingInt(BoxCopy::round)
                .thenComparing(scattered, Comparator.comparingInt(Region::slot).thenComparingLong(Region::offset)));
        return tiles;
    }

    /** The widest access, up to 16 bytes, at which every row of a copy starts and ends on both sides. */
    public static int unit(BoxCopy copy) {
        if (copy.arithmetic() != null) {
            return copy.arithmetic().scalar().bytes();
        }
        long bits = 16 | copy.rowBytes();
        for (Region region : List.of(copy.source(), copy.target())) {
            bits |= region.offset()
                    | (copy.rows() > 1 ? region.rowStride() : 0)
                    | (copy.planes() > 1 ? region.planeStride() : 0);
        }
        return (int) Long.lowestOneBit(bits);
    }

    private static void cut(BoxCopy copy, long maxBytes, int maxRows, List<BoxCopy> tiles) {
        long width = Math.min(copy.rowBytes(), maxBytes);
        int rowsThatFit = (int) Math.min(maxRows, maxBytes / width);
        int height = Math.min(copy.rows(), rowsThatFit);
        int depth = rowsThatFit / height;
        for (int plane = 0; plane < copy.planes(); plane += depth) {
            for (int row = 0; row < copy.rows(); row += height) {
                for (long at = 0; at < copy.rowBytes(); at += width) {
                    tiles.add(new BoxCopy(
                            copy.message(),
                            copy.source().advance(at, row, plane),
                            copy.target().advance(at, row, plane),
                            Math.min(width, copy.rowBytes() - at),
                            Math.min(height, copy.rows() - row),
                            Math.min(depth, copy.planes() - plane),
                            copy.arithmetic()));
                }
            }
        }
    }
}
