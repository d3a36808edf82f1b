package dev.halocline.actors;

import dev.halocline.config.MemoryChoice;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.Event;
import dev.halocline.gpu.Memory;
import dev.halocline.gpu.PreparedTable;
import dev.halocline.gpu.Stream;
import dev.halocline.mesh.Box;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A subdomain's fields and the stream on which its program works. Only its actor touches it. */
final class SubdomainMemory {
    private final Box box;
    private final Device device;
    private final MemoryChoice forFields;
    private final Stream stream;
    private final boolean sharesStream;
    private final Event lastKernel;
    private final List<Memory> pieces = new ArrayList<>();
    private final BitSet firstMessage = BitSet.valueOf(new long[] {1});
    private boolean kernelsMayBeRunning;

    SubdomainMemory(Box box, Resources resources) {
        this.box = box;
        device = resources.device();
        forFields = resources.handling().fields();
        stream = resources.programsStream().orElseGet(() -> device.stream(Stream.Priority.NORMAL));
        sharesStream = resources.programsStream().isPresent();
        lastKernel = device.event();
    }

    void allocate(DeclaredStorage storage) {
        pieces.add(storage.obtain(device, forFields, box));
    }

    Memory of(DeclaredStorage storage) {
        return pieces.get(storage.index());
    }

    void swap(DeclaredField first, DeclaredField second) {
        Collections.swap(pieces, first.index(), second.index());
    }

    /** For calls that wait for their own work. */
    Stream stream() {
        return stream;
    }

    /** For work that is left running. */
    Stream queue() {
        kernelsMayBeRunning = device.isGpu();
        return stream;
    }

    /** Queues the copies of a table that has one message. */
    void copy(PreparedTable table, long[] slots) {
        queue().copy(table, slots, firstMessage);
    }

    /** Hears that the program has had control, and may have put work of its own on its stream. */
    void onProgramsTurn() {
        kernelsMayBeRunning |= sharesStream;
    }

    /** An event that is done when the kernels launched so far are, or null if they are known to be. */
    @Nullable
    Event afterKernels() {
        if (!kernelsMayBeRunning) {
            return null;
        }
        stream.record(lastKernel);
        return lastKernel;
    }

    /** Like {@link #afterKernels}, for a caller that does nothing more until the event is done. */
    @Nullable
    Event drain() {
        Event drained = afterKernels();
        kernelsMayBeRunning = false;
        return drained;
    }
}
