package dev.halocline.mesh.plan;

import java.util.List;

/**
 * The copies of one pack, unpack or local copy. Within a round no target overlaps another target or a source,
 * so they may run in any order. A table holds no addresses, so subdomains of one shape have equal tables.
 *
 * @param scattered the side that lies in the subdomain's own fields, which a device does best to visit in order
 */
public record CopyTable(List<BoxCopy> copies, Side scattered) {
    public enum Side {
        SOURCE,
        TARGET
    }

    public CopyTable {
        copies = List.copyOf(copies);
    }

    public long bytes() {
        return copies.stream().mapToLong(BoxCopy::bytes).sum();
    }
}
