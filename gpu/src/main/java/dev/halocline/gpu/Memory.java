package dev.halocline.gpu;

import java.util.Objects;

/** A range of addresses. Holding one says nothing of who may use it. An empty one may have any address. */
public record Memory(MemoryKind kind, long address, long bytes) {
    public Memory slice(long offset, long length) {
        Objects.checkFromIndexSize(offset, length, bytes);
        return new Memory(kind, address + offset, length);
    }
}
