package dev.halocline.mesh.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Along one axis, which parts own the cells that each part stores, its ghosts included. */
final class AxisSources {
    /** Cells that start at {@code source} in their owner and are stored from {@code target} on. */
    record Span(int source, int target, int length, Role role) {}

    enum Role {
        OWN,
        /** A staggered field's point on the part's high face, which the next part owns. */
        SHARED,
        GHOST
    }

    private final Cuts cuts;
    private final boolean periodic;
    private final int low;
    private final int high;
    private final int sharedPoints;
    private final Map<Integer, Map<Integer, List<Span>>> byPartAndOwner = new HashMap<>();

    AxisSources(Cuts cuts, boolean periodic, int low, int high, boolean staggered) {
        this.cuts = cuts;
        this.periodic = periodic;
        this.low = low;
        this.high = high;
        sharedPoints = staggered ? 1 : 0;
    }

    /** What {@code part} stores of the cells of {@code owner} and of its periodic images, in ascending order. */
    List<Span> spans(int part, int owner) {
        return byPartAndOwner.computeIfAbsent(part, _ -> walk(part, low, high)).getOrDefault(owner, List.of());
    }

    /** The parts that this one may take cells from or give cells to, itself included. */
    List<Integer> withinReach(int part) {
        int reach = Math.max(low, high) + sharedPoints;
        return List.copyOf(walk(part, reach, reach).keySet());
    }

    /** The number of spans that a part stores, its own among them. */
    int spanCount(int part) {
        return walk(part, low, high).values().stream().mapToInt(List::size).sum();
    }

    private Map<Integer, List<Span>> walk(int part, int below, int above) {
        int start = cuts.start(part);
        int end = cuts.start(part + 1);
        // Without a seam, the last part also owns the points on the wall.
        int points = cuts.cells() + (periodic ? 0 : sharedPoints);
        int from = periodic ? start - below : Math.max(0, start - below);
        int to = periodic ? end + sharedPoints + above : Math.min(points, end + sharedPoints + above);
        Map<Integer, List<Span>> byOwner = new HashMap<>();
        for (int target = from; target < to; ) {
            int source = Math.floorMod(target, points);
            int owner = cuts.partOf(Math.min(source, cuts.cells() - 1));
            int ownersEnd = owner == cuts.parts() - 1 ? points : cuts.start(owner + 1);
            Role role = target == start ? Role.OWN : target == end && sharedPoints > 0 ? Role.SHARED : Role.GHOST;
            int length = role == Role.SHARED ? 1 : Math.min(to - target, ownersEnd - source);
            byOwner.computeIfAbsent(owner, _ -> new ArrayList<>()).add(new Span(source, target, length, role));
            target += length;
        }
        return byOwner;
    }
}
