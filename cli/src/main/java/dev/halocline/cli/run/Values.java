package dev.halocline.cli.run;

import dev.halocline.Subdomain;
import dev.halocline.mesh.Grid;

/**
 * The bits that each cell is given. A cell holds {@code origin + x + y * perRow + z * perPlane}, cut to its size, so a
 * value from another cell, field or step shows. A ghost that nothing should fill holds a mark of its own subdomain, so
 * that one copied from a neighbour's ghost shows too.
 */
record Values(Grid grid, int fields) {
    long perRow() {
        return grid.size().x();
    }

    long perPlane() {
        return perRow() * grid.size().y();
    }

    long origin(int field, long step) {
        // Odd, so that successive fields and steps differ even in the low 32 bits.
        long perField = grid.size().product() | 1;
        return 1 + perField * (field + step * fields);
    }

    long untouched(int field, Subdomain subdomain) {
        return ~((long) subdomain.index() * fields + field);
    }
}
