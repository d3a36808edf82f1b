package dev.halocline.transport.probe;

import dev.halocline.config.MemoryChoice;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.Event;
import dev.halocline.gpu.Memory;
import dev.halocline.gpu.MemoryKind;
import dev.halocline.gpu.Stream;
import dev.halocline.gpu.cpu.CpuDevice;
import dev.halocline.gpu.cuda.CudaDevice;
import java.lang.foreign.MemorySegment;

/** A probe process's buffers of one kind of memory. They are never freed, since the peer's MPI may have mapped them. */
final class Workbench {
    final Device device;
    final Memory send;
    final Memory receive;
    private final Stream stream;
    private final Event packed;

    Workbench(MemoryKind kind, int localRank, long bytes) {
        device = kind == MemoryKind.HOST ? new CpuDevice() : CudaDevice.open(localRank);
        stream = device.stream(Stream.Priority.HIGH);
        packed = device.event();
        send = allocate(kind, bytes);
        receive = allocate(kind, bytes);
    }

    private Memory allocate(MemoryKind kind, long bytes) {
        return switch (kind) {
            case HOST, DEVICE -> device.allocate(bytes);
            case PINNED -> device.allocateStaging(bytes);
            case MANAGED -> device.allocate(MemoryChoice.MANAGED, bytes);
        };
    }

    /** An event like the one that ends a job's packing. */
    Event pack() {
        stream.record(packed);
        return packed;
    }

    void write(MemorySegment content, Memory target) {
        stream.upload(content, target);
    }

    MemorySegment read(Memory source) {
        MemorySegment content = MemorySegment.ofArray(new byte[Math.toIntExact(source.bytes())]);
        stream.download(source, content);
        return content;
    }
}
