package dev.halocline.gpu.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import jcuda.Pointer;

/**
 * The native block through which one thread passes kernel arguments: an array of pointers, then the values. The driver
 * has copied them when a launch returns, so the block is used again and a launch allocates nothing.
 */
final class LaunchParameters {
    /** CUDA allows 4 KiB of parameters. This holds them even as single bytes, each padded and with its pointer. */
    private static final int MAX_PARAMETERS = 4096;

    private static final long VALUES_OFFSET = (long) MAX_PARAMETERS * Long.BYTES;
    private static final ThreadLocal<LaunchParameters> OF_THREAD = ThreadLocal.withInitial(LaunchParameters::new);

    private final MemorySegment block = Arena.ofAuto().allocate(2 * VALUES_OFFSET, Long.BYTES);
    private final Pointer pointers = Address.pointer(block.address());
    private int count;
    private long next;

    private LaunchParameters() {}

    /** The calling thread's block, empty. */
    static LaunchParameters begin() {
        LaunchParameters parameters = OF_THREAD.get();
        parameters.count = 0;
        parameters.next = VALUES_OFFSET;
        return parameters;
    }

    /** Adds a parameter, and returns the place for its value. */
    MemorySegment add(long bytes) {
        MemorySegment value = block.asSlice(next, bytes);
        block.setAtIndex(JAVA_LONG, count++, value.address());
        next += Math.ceilDiv(bytes, Long.BYTES) * Long.BYTES;
        return value;
    }

    Pointer pointers() {
        return pointers;
    }
}
