package dev.halocline.gpu;

/** A table of copies in the form that one device runs. Only that device's streams accept it. */
public interface PreparedTable {
    /** Drops what it has kept of earlier runs, before one that does other work with the same slots. */
    default void forget() {}
}
