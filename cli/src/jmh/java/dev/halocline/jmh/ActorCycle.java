package dev.halocline.jmh;

import static dev.halocline.ElementType.FLOAT64;

import dev.halocline.DeviceKind;
import dev.halocline.Domain;
import dev.halocline.Step;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** One cycle of all subdomains, each of a single cell, so that nearly all the time is the actors' own. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class ActorCycle {
    private static final int CYCLES = 200;

    @Param({"1", "2", "4"})
    public int perAxis;

    @Param({"on", "off"})
    public String localCopy;

    private Domain domain;
    private Step step;

    @Setup
    public void open() {
        domain = Domain.of(Grid.of(perAxis, perAxis, perAxis).periodic())
                .divide(perAxis)
                .only(DeviceKind.CPU)
                .set("threads", "1")
                .set("local-copy", localCopy)
                .open();
        step = domain.step().exchange(domain.exchange(domain.field("u", FLOAT64, Ghost.of(1))));
    }

    @TearDown
    public void close() {
        domain.close();
    }

    @Benchmark
    @OperationsPerInvocation(CYCLES)
    public void cycle() {
        domain.repeat(CYCLES, step);
    }
}
