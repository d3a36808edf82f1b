package dev.halocline.actors;

import dev.halocline.Field;
import dev.halocline.Kernel;
import dev.halocline.Storage;
import dev.halocline.Subdomain;
import dev.halocline.View;
import dev.halocline.gpu.Blocks;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.Event;
import dev.halocline.gpu.Memory;
import dev.halocline.gpu.Stream;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.RefusedException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A subdomain's fields and the stream on which its program works. Only its actor touches it. */
final class SubdomainMemory implements Subdomain {
    private final int index;
    private final Extent position;
    private final Box box;
    private final Device device;
    private final Declarations declarations;
    private final Stream stream;
    private final Event lastKernel;
    private final List<Memory> pieces = new ArrayList<>();
    private long step;
    private boolean kernelsMayBeRunning;
    private @Nullable Thread inCallback;

    SubdomainMemory(int index, Resources resources) {
        this.index = index;
        position = resources.decomposition().position(index);
        box = resources.decomposition().box(index);
        device = resources.device();
        declarations = resources.declarations();
        stream = device.stream(Stream.Priority.NORMAL);
        lastKernel = device.event();
    }

    void allocate(DeclaredStorage storage) {
        pieces.add(device.allocate(storage.bytes(box)));
    }

    Memory of(DeclaredStorage storage) {
        return pieces.get(storage.index());
    }

    Stream stream() {
        return stream;
    }

    void swap(DeclaredField first, DeclaredField second) {
        Collections.swap(pieces, first.index(), second.index());
    }

    void countStep() {
        step++;
    }

    void run(Consumer<? super SubdomainMemory> action) {
        inCallback = Thread.currentThread();
        try {
            action.accept(this);
        } finally {
            inCallback = null;
        }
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

    @Override
    public int index() {
        return index;
    }

    @Override
    public Extent position() {
        return position;
    }

    @Override
    public Box box() {
        return box;
    }

    @Override
    public long step() {
        return step;
    }

    @Override
    public View view(Field field) {
        Memory memory = lend(field);
        Box stored = box.grow(field.ghost());
        Extent size = stored.size();
        MemorySegment host = memory.kind().hostCanRead() ? device.view(memory) : null;
        return new FieldView(
                declarations.own(field),
                stored,
                size.x(),
                (long) size.x() * size.y(),
                memory.address(),
                memory.bytes(),
                host);
    }

    @Override
    public void read(Storage storage, MemorySegment target) {
        if (target.isReadOnly()) {
            throw new RefusedException(
                    "The segment for %s is read-only. Pass one that can be written.".formatted(storage));
        }
        stream.download(lendToCopy(storage, target), target);
    }

    @Override
    public void write(Storage storage, MemorySegment source) {
        stream.upload(source, lendToCopy(storage, source));
    }

    @Override
    public void launch(Kernel kernel, Extent blocks, Extent threads, Object... arguments) {
        requireCallback();
        dev.halocline.gpu.Kernel loaded = declarations.own(kernel).loaded();
        List<byte[]> encoded = KernelArguments.encode(
                loaded, arguments, storage -> lend(storage).address());
        if (blocks.product() > 0) {
            kernelsMayBeRunning = true;
            stream.launch(loaded, new Blocks(blocks, threads), encoded);
        }
    }

    private Memory lendToCopy(Storage storage, MemorySegment other) {
        Memory memory = lend(storage);
        if (other.byteSize() != memory.bytes() || !other.scope().isAlive()) {
            throw new RefusedException(
                    "This subdomain stores %d bytes of %s, and the segment has %d. Pass an open one of that size."
                            .formatted(memory.bytes(), storage, other.scope().isAlive() ? other.byteSize() : 0));
        }
        return memory;
    }

    private Memory lend(Storage storage) {
        requireCallback();
        return of(declarations.own(storage));
    }

    private void requireCallback() {
        if (!Thread.currentThread().equals(inCallback)) {
            throw new RefusedException(
                    "Subdomain %d was used outside its callback. Use it only during the call that it is passed to, on that thread."
                            .formatted(index));
        }
    }
}
