package dev.halocline.transport.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.halocline.config.MpiMode;
import dev.halocline.mesh.RefusedException;
import dev.halocline.transport.Gathering;
import dev.halocline.transport.Ranks;
import dev.halocline.transport.contract.Network;
import dev.halocline.transport.contract.Rig;
import dev.halocline.transport.contract.Traffic;
import dev.halocline.transport.testing.Job;
import dev.halocline.transport.testing.Mpirun;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class GatheringTest {
    static final class Rank {
        public static void main(String[] arguments) {
            World world = ContractRank.join(arguments[0]);
            Ranks ranks = Ranks.of(world, Optional.empty());
            // The longer rows are past the size up to which MPI sends without waiting for the receive.
            for (int longs : new int[] {1, 3000}) {
                try (Gathering gathering = ranks.openGathering(longs)) {
                    takeTurns(ranks, gathering, new long[longs], 40);
                }
            }
            try (Gathering gathering = ranks.openGathering(2)) {
                allocatesNothing(ranks, gathering);
                namesTheLateRank(ranks, gathering);
                runsBesideASyncExchange(world, gathering);
            }
            assertThatThrownBy(() -> ranks.openGathering(1 + ranks.rank()))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("1 on rank 0, and 2 on rank 1");
            System.out.println("passed");
        }

        private static void allocatesNothing(Ranks ranks, Gathering gathering) {
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long[] mine = new long[2];
            int turns = 500;
            takeTurns(ranks, gathering, mine, turns);
            long before = threads.getCurrentThreadAllocatedBytes();
            takeTurns(ranks, gathering, mine, turns);
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(8L * turns);
        }

        private static void namesTheLateRank(Ranks ranks, Gathering gathering) {
            assertThat(gathering.awaitedRank()).isEqualTo(-1);
            if (ranks.rank() != 1) {
                gathering.start(new long[2]);
                assertThat(gathering.poll()).isFalse();
                assertThatIllegalStateException().isThrownBy(() -> gathering.start(new long[2]));
            }
            if (ranks.rank() == 0) {
                assertThat(gathering.awaitedRank()).isEqualTo(1);
            }
            ranks.await("holding rank 1 back");
            if (ranks.rank() == 1) {
                gathering.start(new long[2]);
            }
            finish(gathering);
            assertThat(gathering.awaitedRank()).isEqualTo(-1);
        }

        /** Rank 0 polls its exchange first, while the others start theirs only once they have heard from it. */
        private static void runsBesideASyncExchange(World world, Gathering gathering) {
            try (Rig rig = Rig.of(
                    world.rank(),
                    world.size(),
                    Rig.device("cpu"),
                    false,
                    (_, meters) -> new DirectTransport(world, MpiMode.SYNC, meters))) {
                Traffic traffic = new Traffic(rig, Network.ring(world.size(), (_, _) -> 100_000));
                if (world.rank() == 0) {
                    traffic.start(1, _ -> true);
                    assertThat(traffic.channel().poll()).isTrue();
                }
                gathering.start(new long[] {world.rank(), 0});
                finish(gathering);
                traffic.run(1);
                assertThat(gathering.get(2, 0)).isEqualTo(2);
            }
        }
    }

    static final class Deserter {
        public static void main(String[] arguments) {
            Ranks ranks = Ranks.of(ContractRank.join(arguments[0]), Optional.empty());
            try (Gathering gathering = ranks.openGathering(1)) {
                takeTurns(ranks, gathering, new long[1], ranks.rank() == 1 ? 2 : 3);
            }
        }
    }

    private static long number(int turn, int rank, int index) {
        return Long.MIN_VALUE + 1_000_000_000L * turn + 1_000_000L * rank + index;
    }

    private static void takeTurns(Ranks ranks, Gathering gathering, long[] mine, int turns) {
        for (int turn = 0; turn < turns; turn++) {
            for (int index = 0; index < mine.length; index++) {
                mine[index] = number(turn, ranks.rank(), index);
            }
            gathering.start(mine);
            mine[0] = 0;
            finish(gathering);
            for (int rank = 0; rank < ranks.size(); rank++) {
                for (int index = 0; index < mine.length; index++) {
                    if (gathering.get(rank, index) != number(turn, rank, index)) {
                        assertThat(gathering.get(rank, index)).isEqualTo(number(turn, rank, index));
                    }
                }
            }
        }
    }

    private static void finish(Gathering gathering) {
        while (!gathering.poll()) {
            Thread.onSpinWait();
        }
    }

    @Test
    void loneProcessIsDoneAtOnce() {
        try (Gathering gathering = Ranks.alone().openGathering(2)) {
            long[] mine = {7, -8};
            gathering.start(mine);
            mine[1] = 0;
            assertThat(gathering.poll()).isTrue();
            assertThat(gathering.awaitedRank()).isEqualTo(-1);
            assertThat(gathering.get(0, 1)).isEqualTo(-8);
        }
    }

    /** Five ranks take three rounds, the last of them a short one. */
    @Test
    void everyRankHearsEachTurnsNumbersFromAll() {
        Job.Result result = Mpirun.ranks(5).run(Rank.class, Mpirun.bindings().getFirst());
        assertThat(result.status()).as(result.output()).isZero();
        assertThat(result.out().lines()).filteredOn("passed"::equals).hasSize(5);
    }

    @Test
    void rankThatLeavesWhileOthersGatherEndsTheJob() {
        Job.Result result =
                Mpirun.ranks(3).run(Deserter.class, Mpirun.bindings().getLast());
        assertThat(result.err()).containsPattern("Rank 1 ended while rank [02] was still waiting for it");
        assertThat(result.status()).isNotZero();
        assertThat(result.survivors()).isEmpty();
    }
}
