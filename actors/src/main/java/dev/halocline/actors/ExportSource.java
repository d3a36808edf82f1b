package dev.halocline.actors;

import dev.halocline.Elements;
import dev.halocline.Subdomain;

/** Finds out which of one subdomain's elements go where. */
interface ExportSource {
    interface Visitor {
        /** Hears of an export. The periodic image that its destination was found in is 0, except for a particle's ghost. */
        void visit(int element, int destination, int image);
    }

    /** Starts to look. The subdomain's kernels must end before {@link #forEach}. */
    void look(Subdomain subdomain);

    /** Visits the exports, the same ones each time until the next look, or refuses one. */
    void forEach(Visitor visitor);

    /** Checks the exports, and counts them by destination. */
    default Manifest count() {
        Manifest manifest = new Manifest();
        forEach((_, destination, _) -> {
            if (destination != Elements.DROP) {
                manifest.add(destination, 1);
            }
        });
        return manifest;
    }

    /** Lets go of what the last look found. */
    default void forget() {}
}
