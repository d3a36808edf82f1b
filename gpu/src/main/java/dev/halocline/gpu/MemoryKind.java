package dev.halocline.gpu;

import java.util.Locale;

/** Where memory is. */
public enum MemoryKind {
    HOST,
    /** Host memory that is locked in place for a GPU. */
    PINNED,
    DEVICE,
    /** Memory whose pages the driver moves between the host and a GPU. */
    MANAGED;

    public boolean hostCanRead() {
        return this != DEVICE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
