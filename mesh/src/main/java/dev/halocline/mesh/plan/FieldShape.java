package dev.halocline.mesh.plan;

import dev.halocline.mesh.Box;
import dev.halocline.mesh.Ghost;

/** All that planning needs to know of a field. */
public record FieldShape(int elementBytes, Ghost ghost) {
    /** How the subdomain that owns {@code interior} stores this field. */
    public Layout layout(Box interior) {
        return new Layout(interior.grow(ghost), elementBytes);
    }

    /** The largest power of two that divides the element's size. */
    int alignment() {
        return Integer.lowestOneBit(elementBytes);
    }
}
