package dev.halocline.gpu;

/** A point in a stream's work. Any thread may ask about it. Until it is first recorded, it is done. */
public interface Event {
    boolean isDone();
}
