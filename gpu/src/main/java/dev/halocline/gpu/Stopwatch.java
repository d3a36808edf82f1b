package dev.halocline.gpu;

/** Adds up stretches of a stream's work, one at a time, by the device's own clock. For one thread at a time. */
public final class Stopwatch {
    private final Event begin;
    private final Event end;
    private boolean running;
    private long totalNanos;

    public Stopwatch(Device device) {
        begin = device.event();
        end = device.event();
    }

    public void start(Stream stream) {
        stream.record(begin);
    }

    /** Marks the end of the stretch, and returns the event that is done when its work is. */
    public Event stop(Stream stream) {
        stream.record(end);
        running = true;
        return end;
    }

    /** Whether a stretch has been queued, and not yet added by {@link #lap}. */
    public boolean isRunning() {
        return running;
    }

    public Event end() {
        return end;
    }

    /** Adds the stretch to the total. Its {@link #end} must be done. */
    public void lap() {
        running = false;
        totalNanos += end.nanosSince(begin);
    }

    /** Returns the total in nanoseconds, and starts the next from zero. */
    public long takeTotal() {
        long total = totalNanos;
        totalNanos = 0;
        return total;
    }
}
