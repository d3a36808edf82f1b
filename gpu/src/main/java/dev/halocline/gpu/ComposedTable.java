package dev.halocline.gpu;

import java.util.BitSet;

/** A table that queues its own work on a stream, and so may differ from one run to the next. */
public interface ComposedTable extends PreparedTable {
    /** As {@link Stream#copy(PreparedTable, long[], BitSet)}. */
    void run(Stream stream, long[] slots, BitSet messages);
}
