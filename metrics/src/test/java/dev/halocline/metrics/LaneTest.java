package dev.halocline.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.gpu.Allocations;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LaneTest {
    @Test
    void onlyAGpuWithoutATraceIsSampled() {
        assertThat(Recording.phaseSampling(true, false)).isEqualTo(17);
        assertThat(Recording.phaseSampling(true, true)).isOne();
        assertThat(Recording.phaseSampling(false, false)).isOne();
    }

    @Test
    void firstTimedTurnIsSampledHoweverLongTheWarmUpWas() {
        Meters meters = new Meters(new Recording(List.of(), List.of(), 17, Optional.empty()), 0, new Allocations());
        Lane lane = meters.lane(0);
        meters.setWarmingUp(true);
        runTurns(lane, 5);
        meters.setWarmingUp(false);
        runTurns(lane, 35);

        assertThat(meters.figures().phases().get(Phase.SEND))
                .as("turns 0, 17 and 34, each as long as its number")
                .isEqualTo(new Latency(3, 0.017, 0.017, 0.034, 0.034));
    }

    @Test
    void timelineHearsOfTimedTurnsOnly() {
        List<String> heard = new ArrayList<>();
        Recording.Timeline timeline = (subdomain, turn, phase, began, nanos) ->
                heard.add("%d %d %s %d+%d".formatted(subdomain, turn, phase, began, nanos));
        Meters meters = new Meters(new Recording(List.of(), List.of(), 1, Optional.of(timeline)), 0, new Allocations());
        Lane lane = meters.lane(6);
        meters.setWarmingUp(true);
        runTurns(lane, 3);
        meters.setWarmingUp(false);
        runTurns(lane, 2);

        assertThat(heard).containsExactly("6 0 send 100+0", "6 1 send 100+1");
    }

    private static void runTurns(Lane lane, int turns) {
        for (int turn = 0; turn < turns; turn++) {
            lane.beginTurn();
            lane.recordBetween(Phase.SEND, 100, 100 + turn);
        }
    }
}
