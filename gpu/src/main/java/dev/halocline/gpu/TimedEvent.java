package dev.halocline.gpu;

/** An event that knows when the device reached it. Ask only once it has been recorded, and is done. */
public interface TimedEvent extends Event {
    /** The device's time between two events. */
    long nanosSince(TimedEvent earlier);

    /** Its moment on the scale of {@link System#nanoTime}. On a GPU that is right to some microseconds, and slow. */
    long hostNanos();
}
