package dev.halocline;

import dev.halocline.mesh.Ghost;

/** A value for each cell of the grid. Each subdomain stores its own cells and their ghosts densely, x fastest. */
public interface Field extends Storage {
    /** {@return the name that it was declared with} */
    String name();

    /** {@return what each cell holds} */
    ElementType type();

    /** {@return the ghost layers around each subdomain} */
    Ghost ghost();
}
