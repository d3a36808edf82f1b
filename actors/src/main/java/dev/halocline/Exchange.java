package dev.halocline;

import java.util.List;

/**
 * A plan for filling the ghosts of some fields from the cells' owners, with the buffers that it needs. Ghosts beyond an
 * edge that is not periodic are filled by the fields' {@link Boundary boundaries}.
 */
public interface Exchange {
    /** {@return the fields whose ghosts it fills} */
    List<Field> fields();
}
