package dev.halocline.gpu.cpu;

import static dev.halocline.gpu.cpu.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.halocline.gpu.PreparedTable;
import dev.halocline.gpu.Tiles;
import dev.halocline.mesh.plan.BoxCopy;
import dev.halocline.mesh.plan.CopyTable;
import dev.halocline.mesh.plan.Region;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/** Walks a table row by row. */
final class CpuTable implements PreparedTable {
    /** Few enough that the lines of one x face are still in the first-level cache for the other. */
    private static final int ROWS_PER_TILE = 256;

    /** Up to here, a call to the bulk copy costs more than the row. */
    private static final int SHORT_ROW_BYTES = 64;

    private final BoxCopy[] tiles;

    CpuTable(CopyTable table) {
        tiles = Tiles.of(table, _ -> Long.MAX_VALUE, ROWS_PER_TILE).toArray(BoxCopy[]::new);
    }

    void run(long[] slots, BitSet messages) {
        for (BoxCopy tile : tiles) {
            if (messages.get(tile.message())) {
                copy(tile, slots);
            }
        }
    }

    private static void copy(BoxCopy tile, long[] slots) {
        Region source = tile.source();
        Region target = tile.target();
        long from = slots[source.slot()] + source.offset();
        long to = slots[target.slot()] + target.offset();
        if (tile.arithmetic() != null) {
            CpuArithmetic.run(tile, tile.arithmetic(), from, to);
            return;
        }
        if (tile.rows() == 1) {
            copyRows(from, source.planeStride(), to, target.planeStride(), tile.rowBytes(), tile.planes());
            return;
        }
        for (int plane = 0; plane < tile.planes(); plane++) {
            copyRows(from, source.rowStride(), to, target.rowStride(), tile.rowBytes(), tile.rows());
            from += source.planeStride();
            to += target.planeStride();
        }
    }

    private static void copyRows(long from, long fromStride, long to, long toStride, long bytes, int rows) {
        if (bytes == Long.BYTES) {
            copyLongs(from, fromStride, to, toStride, rows);
        } else if (bytes > SHORT_ROW_BYTES || bytes % Integer.BYTES != 0) {
            for (int row = 0; row < rows; row++) {
                MemorySegment.copy(ALL, from + row * fromStride, ALL, to + row * toStride, bytes);
            }
        } else {
            // A column at a time: the first fetches all the rows' cache lines together, and the others find them.
            long at = 0;
            for (; at + Long.BYTES <= bytes; at += Long.BYTES) {
                copyLongs(from + at, fromStride, to + at, toStride, rows);
            }
            if (at < bytes) {
                copyInts(from + at, fromStride, to + at, toStride, rows);
            }
        }
    }

    private static void copyLongs(long from, long fromStride, long to, long toStride, int rows) {
        for (int row = 0; row < rows; row++, from += fromStride, to += toStride) {
            ALL.set(JAVA_LONG_UNALIGNED, to, ALL.get(JAVA_LONG_UNALIGNED, from));
        }
    }

    private static void copyInts(long from, long fromStride, long to, long toStride, int rows) {
        for (int row = 0; row < rows; row++, from += fromStride, to += toStride) {
            ALL.set(JAVA_INT_UNALIGNED, to, ALL.get(JAVA_INT_UNALIGNED, from));
        }
    }
}
