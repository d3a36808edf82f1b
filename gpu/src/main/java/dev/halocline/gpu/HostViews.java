package dev.halocline.gpu;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Views of a device's host memory that throw once the device is closed, where a bare address would crash the JVM. */
public final class HostViews implements AutoCloseable {
    private final Arena lifetime = Arena.ofShared();

    @SuppressWarnings("restricted")
    public MemorySegment of(Memory memory) {
        if (!memory.kind().hostCanRead()) {
            throw new IllegalArgumentException("The host cannot read " + memory);
        }
        return MemorySegment.ofAddress(memory.address()).reinterpret(memory.bytes(), lifetime, null);
    }

    @Override
    public void close() {
        lifetime.close();
    }
}
