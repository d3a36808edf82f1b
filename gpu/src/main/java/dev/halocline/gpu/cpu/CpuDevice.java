package dev.halocline.gpu.cpu;

import dev.halocline.gpu.Allocations;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.Event;
import dev.halocline.gpu.HostViews;
import dev.halocline.gpu.Kernel;
import dev.halocline.gpu.Memory;
import dev.halocline.gpu.MemoryKind;
import dev.halocline.gpu.PreparedTable;
import dev.halocline.gpu.Stream;
import dev.halocline.gpu.TimedEvent;
import dev.halocline.mesh.RefusedException;
import dev.halocline.mesh.plan.CopyTable;
import java.lang.foreign.MemorySegment;

/** The host's own cores and memory. */
public final class CpuDevice implements Device {
    private final Allocations allocations = new Allocations();
    private final HostViews views = new HostViews();
    private final CpuStream stream = new CpuStream();

    @Override
    public boolean isGpu() {
        return false;
    }

    @Override
    public String name() {
        return HostFacts.processor();
    }

    @Override
    public void attachThread() {}

    @Override
    public long freeBytes() {
        return HostFacts.availableBytes();
    }

    @Override
    public Memory allocate(long bytes) {
        return allocations.add(new Memory(MemoryKind.HOST, HostMemory.allocate(bytes), bytes));
    }

    @Override
    public Memory allocateStaging(long bytes) {
        return allocate(bytes);
    }

    @Override
    public void free(Memory memory) {
        allocations.remove(memory);
        HostMemory.free(memory.address());
    }

    @Override
    public Allocations allocations() {
        return allocations;
    }

    @Override
    public MemorySegment view(Memory memory) {
        return views.of(memory);
    }

    @Override
    public Stream stream(Stream.Priority priority) {
        return stream;
    }

    @Override
    public Event event() {
        return () -> true;
    }

    @Override
    public TimedEvent timedEvent() {
        return new CpuEvent();
    }

    @Override
    public PreparedTable prepare(CopyTable table) {
        return new CpuTable(table);
    }

    @Override
    public Kernel kernel(String ptx, String entry) {
        throw new RefusedException(
                "The kernel %s needs a GPU, and this domain is on the CPU. Load kernels only when domain.device() is CUDA."
                        .formatted(entry));
    }

    @Override
    public void close() {
        views.close();
        allocations.live().forEach(this::free);
    }
}
