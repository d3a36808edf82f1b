package dev.halocline.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

abstract class EventContract extends DeviceContract {
    private static final int BYTES = 8 << 20;

    @Test
    void newEventIsDoneAndNewStreamIsIdle() {
        assertThat(device.event().isDone()).isTrue();
        assertThat(stream.isIdle()).isTrue();
    }

    @Test
    void awaitingAnEventThatWasNeverRecordedHoldsNothingBack() {
        stream.await(device.event());
        assertThat(contents(holding(noise(16, 1)))).isEqualTo(noise(16, 1));
    }

    @Test
    void streamThatAwaitsAnEventSeesTheOtherStreamsWorkEachTimeItIsRecorded() {
        Stream other = device.stream(Stream.Priority.HIGH);
        Memory source = device.allocate(BYTES);
        Memory middle = device.allocate(BYTES);
        Memory target = device.allocate(BYTES);
        Event copied = device.event();
        for (int turn = 0; turn < 3; turn++) {
            byte[] bytes = noise(BYTES, turn);
            stream.upload(MemorySegment.ofArray(bytes), source);

            other.copy(source, middle);
            other.record(copied);
            stream.await(copied);
            stream.copy(middle, target);

            assertThat(contents(target)).isEqualTo(bytes);
            assertThat(copied.isDone()).isTrue();
        }
    }

    @Test
    void stopwatchAddsUpItsLapsAndThenStartsFromZero() {
        Memory source = device.allocate(BYTES);
        Memory target = device.allocate(BYTES);
        Stopwatch stopwatch = new Stopwatch(device);
        long before = System.nanoTime();
        for (int lap = 0; lap < 2; lap++) {
            stopwatch.start(stream);
            stream.copy(source, target);
            waitFor(stopwatch.stop(stream));
            assertThat(stopwatch.isRunning()).isTrue();
            stopwatch.lap();
            assertThat(stopwatch.isRunning()).isFalse();
        }
        long around = System.nanoTime() - before;

        // The bounds catch a wrong unit: no memory moves 16 MiB in 100 ns.
        assertThat(stopwatch.takeTotal()).isBetween(100L, around);
        assertThat(stopwatch.takeTotal()).isZero();
    }
}
