package dev.halocline.gpu.cuda;

import static dev.halocline.gpu.cuda.Driver.check;

import dev.halocline.gpu.PreparedTable;
import java.nio.LongBuffer;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUstreamCaptureMode;
import jcuda.driver.JCudaDriver;

/**
 * A table whose launches are captured once for each set of addresses, and then replayed. Only a run of all its messages
 * is a graph: their subsets are too many to keep.
 */
final class GraphTable implements PreparedTable {
    private final PreparedTable table;
    private final BitSet all;
    private final Map<LongBuffer, CUgraphExec> graphs = new ConcurrentHashMap<>();

    GraphTable(PreparedTable table, BitSet all) {
        this.table = table;
        this.all = (BitSet) all.clone();
    }

    void run(CudaStream stream, long[] slots, BitSet messages) {
        for (int message = all.nextSetBit(0); message >= 0; message = all.nextSetBit(message + 1)) {
            if (!messages.get(message)) {
                stream.copy(table, slots, messages);
                return;
            }
        }
        CUgraphExec graph = graphs.get(LongBuffer.wrap(slots));
        if (graph == null) {
            graph = graphs.computeIfAbsent(LongBuffer.wrap(slots.clone()), _ -> capture(stream, slots));
        }
        check(JCudaDriver.cuGraphLaunch(graph, stream.handle()), "launching a graph");
    }

    private CUgraphExec capture(CudaStream stream, long[] slots) {
        // In the stricter modes, an allocation by MPI or by another subdomain would spoil the capture.
        check(
                JCudaDriver.cuStreamBeginCapture(stream.handle(), CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED),
                "capturing a graph");
        CUgraph captured = new CUgraph();
        int ended;
        try {
            stream.copy(table, slots, all);
        } finally {
            ended = JCudaDriver.cuStreamEndCapture(stream.handle(), captured);
        }
        check(ended, "capturing a graph");
        CUgraphExec graph = new CUgraphExec();
        int made = JCudaDriver.cuGraphInstantiate(graph, captured, 0);
        JCudaDriver.cuGraphDestroy(captured);
        check(made, "instantiating a graph");
        return graph;
    }

    void destroy() {
        graphs.values().forEach(JCudaDriver::cuGraphExecDestroy);
    }
}
