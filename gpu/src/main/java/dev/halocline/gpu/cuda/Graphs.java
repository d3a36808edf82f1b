package dev.halocline.gpu.cuda;

import dev.halocline.config.GraphChoice;
import dev.halocline.gpu.PreparedTable;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The graphs of one device. Any thread may call it. */
final class Graphs {

    /** Each takes about 120 kB of the device, and a process can have tens of thousands of subdomains. */
    private static final int MOST = 256;

    private final Set<Graph> live = ConcurrentHashMap.newKeySet();

    PreparedTable replaying(PreparedTable table, GraphChoice when) {
        return when == GraphChoice.OFF ? table : new GraphTable(table, this, when);
    }

    /** Returns null if there are too many, or if the device has no room. */
    @Nullable
    Graph make(Consumer<Graph.Builder> launches) {
        if (count() >= MOST) {
            return null;
        }
        Graph graph = Graph.of(launches);
        if (graph != null && !graph.isEmpty()) {
            live.add(graph);
        }
        return graph;
    }

    int count() {
        return live.size();
    }

    void destroy(Graph graph) {
        live.remove(graph);
        graph.destroy();
    }

    void destroyAll() {
        live.forEach(this::destroy);
    }
}
