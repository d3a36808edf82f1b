package dev.halocline.gpu.cuda;

import dev.halocline.gpu.PreparedTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table that counts how often it runs with the same addresses and messages, and replays the frequent runs as graphs. A
 * graph takes the host less than half as long to launch as one kernel does. For one thread at a time.
 */
final class GraphTable implements PreparedTable {
    /** Swapped fields recur in a few arrangements, but the sets of messages that are ready can be countless. */
    private static final int MOST_RUNS = 8;

    private final PreparedTable table;
    private final Graphs graphs;
    private final int timesBeforeGraph;
    private final List<Run> runs = new ArrayList<>();

    private static final class Run {
        final long[] slots;
        final BitSet messages;
        int times;

        @Nullable
        Graph graph;

        Run(long[] slots, BitSet messages) {
            this.slots = slots.clone();
            this.messages = (BitSet) messages.clone();
        }
    }

    GraphTable(PreparedTable table, Graphs graphs, int timesBeforeGraph) {
        this.table = table;
        this.graphs = graphs;
        this.timesBeforeGraph = timesBeforeGraph;
    }

    void run(CudaStream stream, long[] slots, BitSet messages) {
        Run run = find(slots, messages);
        if (run.graph == null && run.times++ >= timesBeforeGraph) {
            run.times = 0;
            run.graph = graphs.make(graph -> stream.into(graph).copy(table, slots, messages));
        }
        if (run.graph == null) {
            stream.copy(table, slots, messages);
        } else {
            run.graph.launch(stream);
        }
    }

    /** A new run takes the place of the oldest that has no graph, so graphs are not made over and over. */
    private Run find(long[] slots, BitSet messages) {
        for (Run run : runs) {
            if (Arrays.equals(run.slots, slots) && run.messages.equals(messages)) {
                return run;
            }
        }
        runs.add(new Run(slots, messages));
        Run added = runs.getLast();
        for (int i = 0; runs.size() > MOST_RUNS; i++) {
            if (runs.get(i).graph == null) {
                runs.remove(i);
            }
        }
        return added;
    }

    @Override
    public void forget() {
        for (Run run : runs) {
            if (run.graph != null) {
                graphs.destroy(run.graph);
            }
        }
        runs.clear();
    }
}
