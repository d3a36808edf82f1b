package dev.halocline.transport.probe;

import dev.halocline.config.TransportChoice;
import dev.halocline.gpu.Allocations;
import dev.halocline.gpu.Memory;
import dev.halocline.gpu.MemoryKind;
import dev.halocline.gpu.cuda.ContextCase;
import dev.halocline.metrics.Meters;
import dev.halocline.metrics.Recording;
import dev.halocline.transport.Port;
import dev.halocline.transport.Ranks;
import dev.halocline.transport.Transport;
import dev.halocline.transport.mpi.Features;
import dev.halocline.transport.mpi.World;
import dev.halocline.transport.staged.StagedTransport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Carries out experiments inside a probe process. All its ranks make the same calls. One that fails throws, or worse. */
final class Laboratory {
    private static final long TIMING_NANOS = 30_000_000;
    private static final int FEWEST_TURNS = 3;
    private static final int MOST_TURNS = 500;
    private static final int LARGEST = 16 * Experiment.MIB;
    private static final int VECTOR_BYTES = 1 << 16;
    private static final int VECTOR_STRIDE = 128;

    private final World world;
    private final Ranks ranks;
    private final List<Integer> peers;
    private final Function<Meters, Transport> direct;
    private final Runnable begin;
    private final Meters meters;
    private final Map<MemoryKind, Workbench> benches = new EnumMap<>(MemoryKind.class);
    private int round;

    /** Calls {@code begin} just before MPI is handed the memory, and between the steps of a slow experiment. */
    Laboratory(World world, Function<Meters, Transport> direct, Runnable begin) {
        this.world = world;
        this.direct = direct;
        this.begin = begin;
        ranks = Ranks.of(world, Optional.empty());
        peers = Ring.neighbours(world.rank(), world.size());
        meters = new Meters(
                new Recording(List.of(), List.of(), Recording.ON_A_GPU, Optional.empty()),
                world.rank(),
                new Allocations());
    }

    Finding carryOut(Experiment experiment) {
        long nanos = 0;
        String detail = "";
        switch (experiment) {
            case Experiment.Transfer transfer -> nanos = transfer(transfer);
            case Experiment.Datatype datatype -> {
                tradeVector(bench(datatype.memory()), peers.getFirst());
                // A periodic subdomain may be its own neighbour.
                tradeVector(bench(datatype.memory()), world.rank());
            }
            case Experiment.Context context -> tradeUnder(context.arrangement());
            case Experiment.Claims _ -> {
                begin.run();
                detail = String.join(", ", Features.claims());
            }
        }
        return new Finding(experiment, Finding.Outcome.PASSED, nanos, detail);
    }

    private Workbench bench(MemoryKind kind) {
        return benches.computeIfAbsent(
                kind, _ -> new Workbench(kind, world.localRank(), (long) LARGEST * peers.size()));
    }

    private long transfer(Experiment.Transfer transfer) {
        Workbench bench = bench(transfer.memory());
        long nanos;
        begin.run();
        try (Ring ring = ring(transfer, bench, peers)) {
            check(ring, bench);
            begin.run();
            nanos = time(ring, bench);
            begin.run();
            // New bytes at the same addresses, which MPI has by now registered or mapped.
            check(ring, bench);
        }
        if (transfer.path() == TransportChoice.DIRECT) {
            // Without local copy a rank sends to itself too, which is another path through MPI.
            try (Ring ring = ring(transfer, bench, List.of(world.rank()))) {
                check(ring, bench);
            }
        }
        return nanos;
    }

    private Ring ring(Experiment.Transfer transfer, Workbench bench, List<Integer> to) {
        Transport transport = transfer.path() == TransportChoice.DIRECT
                ? direct.apply(meters)
                : new StagedTransport(direct.apply(meters), bench.device, meters);
        return new Ring(transport, world.rank(), to, bench.send, bench.receive, transfer.bytes());
    }

    private void check(Ring ring, Workbench bench) {
        round++;
        for (Port.Link link : ring.links()) {
            bench.write(Payload.of(world.rank(), round, link.send().bytes()), link.send());
        }
        ring.turn(bench.pack());
        for (Port.Link link : ring.links()) {
            Payload.require(Payload.of(link.rank(), round, link.receive().bytes()), bench.read(link.receive()));
        }
    }

    /** Doubles the turns until every rank's time is used. The best median counts, as the JIT and other work only add time. */
    private long time(Ring ring, Workbench bench) {
        long began = System.nanoTime();
        long best = Long.MAX_VALUE;
        boolean more = true;
        for (int turns = FEWEST_TURNS; more; turns *= 2) {
            long[] samples = new long[turns];
            Arrays.setAll(samples, _ -> timeTurn(ring, bench));
            Arrays.sort(samples);
            best = Math.min(best, samples[turns / 2]);
            boolean early = System.nanoTime() - began < TIMING_NANOS && turns < MOST_TURNS;
            more = ranks.onAny(early, "timing");
        }
        return best;
    }

    private static long timeTurn(Ring ring, Workbench bench) {
        long began = System.nanoTime();
        ring.turn(bench.pack(), bench::unpack);
        return System.nanoTime() - began;
    }

    private void tradeVector(Workbench bench, int peer) {
        Memory send = bench.send.slice(0, VECTOR_BYTES);
        Memory receive = bench.receive.slice(0, VECTOR_BYTES);
        MemorySegment expected = Payload.of(world.rank(), ++round, VECTOR_BYTES);
        bench.write(expected, receive);
        bench.write(Payload.of(world.rank(), ++round, VECTOR_BYTES), send);
        MemorySegment theirs = Payload.of(peer, round, VECTOR_BYTES);
        for (long offset = 0; offset < VECTOR_BYTES; offset += VECTOR_STRIDE) {
            MemorySegment.copy(theirs, offset, expected, offset, VECTOR_STRIDE / 2);
        }
        begin.run();
        Features.tradeStrided(send, receive, VECTOR_STRIDE, peer);
        Payload.require(expected, bench.read(receive));
    }

    private void tradeUnder(ContextCase arrangement) {
        long small = 16;
        long large = 8 * Experiment.MIB;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment outgoing = arena.allocate(small + large).copyFrom(Payload.of(world.rank(), 0, small + large));
            MemorySegment incoming = arena.allocate(small + large);
            arrangement.stage(world.localRank(), outgoing, incoming, (send, receive) -> {
                begin.run();
                tradeOnce(send.slice(0, small), receive.slice(0, small));
                tradeOnce(send.slice(small, large), receive.slice(small, large));
                ranks.await("trading");
            });
            Payload.require(Payload.of(peers.getFirst(), 0, small + large), incoming);
        }
    }

    /** Makes no call to CUDA, which might give the thread a context. */
    private void tradeOnce(Memory send, Memory receive) {
        try (Ring ring = new Ring(direct.apply(meters), world.rank(), peers, send, receive, send.bytes())) {
            ring.turn(() -> true);
        }
    }
}
