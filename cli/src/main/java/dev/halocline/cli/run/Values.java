package dev.halocline.cli.run;

import dev.halocline.Subdomain;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Grid;

/**
 * The bits that each cell is given. A cell holds {@code origin + place(x, y, z)}, cut to its size, so a value from
 * another cell, field or step shows. A ghost that nothing should fill holds a mark of its own subdomain, so that one
 * copied from a neighbour's ghost shows too.
 */
record Values(Grid grid, int fields) {
    /** A cell's number in the grid, x fastest. It is linear, so it also turns a distance into a difference. */
    long place(int x, int y, int z) {
        Extent size = grid.size();
        return x + size.x() * (y + (long) size.y() * z);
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
