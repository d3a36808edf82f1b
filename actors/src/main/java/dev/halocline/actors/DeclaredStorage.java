package dev.halocline.actors;

import dev.halocline.Storage;
import dev.halocline.mesh.Box;

/** A field or scratch memory, as its domain knows it. */
sealed interface DeclaredStorage extends Storage permits DeclaredField, DeclaredStorage.Scratch {
    /** Its place among the domain's storage, and in each subdomain's list of memory. */
    int index();

    /** The size of the piece that belongs to the owner of {@code interior}. */
    long bytes(Box interior);

    record Scratch(int index, long size) implements DeclaredStorage {
        @Override
        public long bytes(Box interior) {
            return size;
        }

        @Override
        public String toString() {
            return "the scratch memory";
        }
    }
}
