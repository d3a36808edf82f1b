package dev.halocline.transport.contract;

import static dev.halocline.transport.contract.Network.NO_LINK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.gpu.Memory;
import dev.halocline.gpu.MemoryKind;
import dev.halocline.gpu.cpu.CpuDevice;
import dev.halocline.metrics.Phase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What every transport does, on any number of ranks. {@link Traffic} checks each byte and each report. */
public enum Promise {
    MESSAGES_OF_EVERY_SIZE_ARRIVE_WHOLE(rig -> {
        int[] sizes = {1, 15, 16, 17, 4040, 5120, 70_001, 300_000};
        new Traffic(rig, Network.complete(4, rig.ranks(), (from, to) -> sizes[(4 * from + to) * 3 % sizes.length]))
                .run(3);
    }),

    A_SUBDOMAIN_MAY_BE_ITS_OWN_ONLY_NEIGHBOUR(rig -> new Traffic(
                    rig, Network.complete(rig.ranks(), rig.ranks(), (from, to) -> from == to ? 70_000 : NO_LINK))
            .run(3)),

    EMPTY_MESSAGES_ARE_REPORTED_TOO(rig -> {
        new Traffic(rig, Network.ring(rig.ranks(), (from, to) -> from < to ? 100 : 0)).run(3);
        new Traffic(rig, Network.ring(rig.ranks(), (_, _) -> 0)).run(3);
    }),

    PORTS_AND_RANKS_WITHOUT_LINKS_HOLD_NOBODY_UP(rig -> {
        new Traffic(rig, Network.complete(5, rig.ranks(), (from, to) -> from + to == 1 ? 64 : NO_LINK)).run(3);
        new Traffic(rig, Network.complete(3, rig.ranks(), (_, _) -> NO_LINK)).run(3);
    }),

    NOTHING_LEAVES_BEFORE_A_SLOW_PACK_HAS_ENDED(rig -> {
        Memory ballast = rig.device().allocate(rig.device().isGpu() ? 1 << 28 : 64);
        new Traffic(rig, Network.ring(rig.ranks(), (_, _) -> 2000))
                .slowedBy(ballast)
                .run(3);
        rig.device().free(ballast);
    }),

    A_FAST_NEIGHBOURS_MESSAGE_WAITS_FOR_THE_NEXT_TURN(rig -> new Traffic(
                    rig, Network.ring(rig.ranks(), (from, _) -> from % 2 == 0 ? 48 : 9000))
            .run(8, subdomain -> subdomain == 1)),

    MEMORY_BETWEEN_THE_BUFFERS_IS_LEFT_ALONE(rig -> new Traffic(
                    rig,
                    Network.complete(4, rig.ranks(), (from, to) -> 32 * from + to)
                            .withGap(32))
            .run(2)),

    A_THOUSAND_LINKS_KEEP_THEIR_MESSAGES_APART(
            rig -> new Traffic(rig, Network.complete(35, rig.ranks(), (_, _) -> 8)).run(2)),

    TWO_EXCHANGES_MAY_BE_POLLED_IN_ANY_ORDER(rig -> {
        Network network = Network.ring(rig.ranks(), (_, _) -> 70_000);
        List<Traffic> both = List.of(new Traffic(rig, network, 1), new Traffic(rig, network, 2));
        for (int turn = 1; turn <= 3; turn++) {
            runTogether(turn, both, (rig.rank() + turn) % 2 == 0 ? both : both.reversed());
        }
    }),

    EXCHANGES_OF_DIFFERENT_SUBDOMAINS_MAY_FILL_IN_ANY_ORDER(rig -> {
        List<Traffic> both =
                List.of(new Traffic(rig, oneOfEachRank(rig, 0), 1), new Traffic(rig, oneOfEachRank(rig, 1), 2));
        List<Traffic> mine = rig.rank() % 2 == 0 ? both : both.reversed();
        runTogether(1, mine, mine);
    }),

    EACH_SAMPLED_TURN_OF_EACH_PORT_IS_ONE_SAMPLE(rig -> {
        Traffic traffic =
                new Traffic(rig, Network.complete(5, rig.ranks(), (from, to) -> from == 4 || to == 4 ? NO_LINK : 500));
        traffic.run(7);
        long turns = (rig.device() instanceof CpuDevice ? 7 : Math.ceilDiv(7, Rig.SAMPLING)) * traffic.linkedPorts();
        Map<Phase, Long> samples = new HashMap<>();
        rig.meters().figures().phases().forEach((phase, latency) -> samples.put(phase, latency.count()));
        assertThat(samples)
                .isEqualTo(
                        rig.staged()
                                ? Map.of(Phase.TO_HOST, turns, Phase.SEND, turns, Phase.TO_DEVICE, turns)
                                : Map.of(Phase.SEND, turns));
    }),

    TURNS_ALLOCATE_NO_BUFFERS(rig -> {
        Traffic traffic = new Traffic(rig, Network.ring(rig.ranks(), (_, _) -> 500));
        List<Long> before = allocations(rig);
        traffic.run(20);
        assertThat(allocations(rig)).isEqualTo(before);
    });

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold nothing.
    private final Consumer<Rig> check;

    Promise(Consumer<Rig> check) {
        this.check = check;
    }

    /** All ranks call this together. */
    public void check(Rig rig) {
        check.accept(rig);
    }

    private static Network oneOfEachRank(Rig rig, int which) {
        return new Network(
                2 * rig.ranks(),
                subdomain -> subdomain / 2,
                (from, to) -> from % 2 == which && to % 2 == which ? 70_000 : NO_LINK,
                0);
    }

    private static void runTogether(int turn, List<Traffic> startOrder, List<Traffic> pollOrder) {
        startOrder.forEach(traffic -> traffic.start(turn, _ -> true));
        boolean more = true;
        while (more) {
            more = pollOrder.getFirst().channel().poll();
            more |= pollOrder.getLast().channel().poll();
        }
        startOrder.forEach(traffic -> traffic.requireDone(turn));
    }

    private static List<Long> allocations(Rig rig) {
        return Stream.of(MemoryKind.values())
                .map(rig.device().allocations()::count)
                .toList();
    }
}
