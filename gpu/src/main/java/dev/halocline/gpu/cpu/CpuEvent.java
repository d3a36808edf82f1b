package dev.halocline.gpu.cpu;

import dev.halocline.gpu.TimedEvent;

/** The moment at which it was recorded: on the CPU, all earlier work is done by then. */
final class CpuEvent implements TimedEvent {
    private long nanoTime;

    void recordNow() {
        nanoTime = System.nanoTime();
    }

    @Override
    public boolean isDone() {
        return true;
    }

    @Override
    public long nanosSince(TimedEvent earlier) {
        return nanoTime - ((CpuEvent) earlier).nanoTime;
    }

    @Override
    public long hostNanos() {
        return nanoTime;
    }
}
