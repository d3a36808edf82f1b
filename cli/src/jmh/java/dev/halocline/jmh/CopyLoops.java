package dev.halocline.jmh;

import dev.halocline.gpu.Device;
import dev.halocline.gpu.Memory;
import dev.halocline.gpu.PreparedTable;
import dev.halocline.gpu.Stream;
import dev.halocline.gpu.cpu.CpuDevice;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.Stencil;
import dev.halocline.mesh.plan.Decomposition;
import dev.halocline.mesh.plan.FieldShape;
import dev.halocline.mesh.plan.Planner;
import dev.halocline.mesh.plan.SubdomainPlan;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The CPU device's three copies for one periodic subdomain, with no actors, just after its fields were rewritten. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class CopyLoops {
    @Param({"16", "100"})
    public int side;

    @Param({"1", "3"})
    public int ghost;

    private static final int FIELDS = 3;

    private final Device device = new CpuDevice();
    private final Stream stream = device.stream(Stream.Priority.NORMAL);
    private final BitSet messages = BitSet.valueOf(new long[] {1});
    private final List<Memory> fields = new ArrayList<>();
    private final long[] localSlots = new long[2 * FIELDS];
    private final long[] bufferSlots = new long[FIELDS + 1];
    private PreparedTable pack;
    private PreparedTable unpack;
    private PreparedTable localCopy;
    private byte version;

    @Setup
    public void plan() {
        Grid grid = Grid.of(side, side, side).periodic();
        FieldShape shape = new FieldShape(Double.BYTES, Ghost.of(ghost));
        Planner planner = new Planner(
                new Decomposition(grid, new Extent(1, 1, 1)), Collections.nCopies(FIELDS, shape), Stencil.BOX);
        SubdomainPlan buffered = planner.plan(0, _ -> false);
        pack = device.prepare(buffered.pack());
        unpack = device.prepare(buffered.unpack());
        localCopy = device.prepare(planner.plan(0, _ -> true).localCopy());
        for (int field = 0; field < FIELDS; field++) {
            fields.add(device.allocate(shape.layout(grid.box()).bytes()));
            bufferSlots[field] = localSlots[field] =
                    localSlots[FIELDS + field] = fields.getLast().address();
        }
        bufferSlots[FIELDS] = device.allocate(buffered.pack().bytes()).address();
    }

    @Setup(Level.Invocation)
    @SuppressWarnings("restricted")
    public void rewrite() {
        version++;
        fields.forEach(field -> MemorySegment.ofAddress(field.address())
                .reinterpret(field.bytes())
                .fill(version));
    }

    @TearDown
    public void close() {
        device.close();
    }

    @Benchmark
    public void pack() {
        stream.copy(pack, bufferSlots, messages);
    }

    @Benchmark
    public void unpack() {
        stream.copy(unpack, bufferSlots, messages);
    }

    @Benchmark
    public void localCopy() {
        stream.copy(localCopy, localSlots, messages);
    }
}
