package dev.halocline.gpu.cpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.halocline.gpu.DeviceException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Off-heap memory from the C library, which, unlike an arena, frees one block without stopping every thread. */
@SuppressWarnings("restricted")
final class HostMemory {
    /** The whole address space. As a constant, it costs the copy loops no bounds or lifetime checks. */
    static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final long CACHE_LINE = 64;
    private static final long HUGE_PAGE = 2 << 20;
    private static final int MADV_HUGEPAGE = 14;

    private static final MethodHandle ALIGNED_ALLOC =
            function("aligned_alloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = function("free", FunctionDescriptor.ofVoid(JAVA_LONG));
    private static final MethodHandle MADVISE =
            function("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT));

    private HostMemory() {}

    private static MethodHandle function(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }

    /** Zeroed memory, whose pages the calling thread has touched. */
    static long allocate(long bytes) {
        long alignment = bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
        long address;
        try {
            address = (long)
                    ALIGNED_ALLOC.invokeExact(alignment, Math.max(1, Math.ceilDiv(bytes, alignment)) * alignment);
            if (address != 0 && alignment == HUGE_PAGE) {
                // An x face steps a whole row for each few bytes, so with small pages it mostly waits for the TLB.
                MADVISE.invokeExact(address, bytes, MADV_HUGEPAGE);
            }
        } catch (Throwable e) {
            throw new DeviceException("could not call the C library's allocator", e);
        }
        if (address == 0) {
            throw new DeviceException("the host has no room for %d more bytes".formatted(bytes));
        }
        ALL.asSlice(address, bytes).fill((byte) 0);
        return address;
    }

    static void free(long address) {
        try {
            FREE.invokeExact(address);
        } catch (Throwable e) {
            throw new DeviceException("could not call the C library's allocator", e);
        }
    }
}
