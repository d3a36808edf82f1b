package dev.halocline.gpu;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The ledger of one device's memory: every allocation passes through it. Any thread may call it, and the totals are read without a lock. */
public final class Allocations {
    private final Set<Memory> live = new HashSet<>();
    private final Map<MemoryKind, Long> counts = new ConcurrentHashMap<>();
    private final Map<MemoryKind, Long> liveBytes = new ConcurrentHashMap<>();

    public synchronized Memory add(Memory memory) {
        live.add(memory);
        counts.merge(memory.kind(), 1L, Long::sum);
        liveBytes.merge(memory.kind(), memory.bytes(), Long::sum);
        return memory;
    }

    public synchronized void remove(Memory memory) {
        if (!live.remove(memory)) {
            throw new IllegalArgumentException(memory + " is not a live allocation of this device");
        }
        liveBytes.merge(memory.kind(), -memory.bytes(), Long::sum);
    }

    public synchronized List<Memory> live() {
        return new ArrayList<>(live);
    }

    /** How many allocations there have been, freed ones included. */
    public long count(MemoryKind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    public long liveBytes(MemoryKind kind) {
        return liveBytes.getOrDefault(kind, 0L);
    }
}
