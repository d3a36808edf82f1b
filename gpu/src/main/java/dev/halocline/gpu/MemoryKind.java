package dev.halocline.gpu;

import dev.halocline.config.MemoryChoice;
import java.util.Locale;

/** Where memory is. */
public enum MemoryKind {
    HOST,
    /** Host memory that is locked in place for a GPU. */
    PINNED,
    DEVICE,
    /** Memory whose pages the driver moves between the host and a GPU. */
    MANAGED;

    /** What a GPU allocates when it is asked for this. */
    public static MemoryKind ofGpu(MemoryChoice asked) {
        return switch (asked) {
            case HOST -> HOST;
            case PINNED -> PINNED;
            case AUTO, DEVICE -> DEVICE;
            default -> MANAGED;
        };
    }

    boolean hostCanRead() {
        return this != DEVICE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
