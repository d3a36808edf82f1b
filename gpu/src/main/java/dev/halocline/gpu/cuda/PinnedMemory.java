package dev.halocline.gpu.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.halocline.gpu.DeviceException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** Pinned memory straight from the driver: JCuda wraps each block in a ByteBuffer, and so throws from 2 GiB on. */
@SuppressWarnings("restricted")
final class PinnedMemory {
    private static final MethodHandle HOST_ALLOC = Linker.nativeLinker()
            .downcallHandle(
                    SymbolLookup.libraryLookup(Driver.LIBRARY, Arena.global()).findOrThrow("cuMemHostAlloc"),
                    FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT));

    private PinnedMemory() {}

    static long allocate(long bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(JAVA_LONG);
            Driver.check(hostAlloc(address, Math.max(1, bytes)), "pinning " + bytes + " bytes");
            return address.get(JAVA_LONG, 0);
        }
    }

    private static int hostAlloc(MemorySegment address, long bytes) {
        try {
            return (int) HOST_ALLOC.invokeExact(address, bytes, 0);
        } catch (Throwable e) {
            throw new DeviceException("could not call the driver's allocator", e);
        }
    }
}
