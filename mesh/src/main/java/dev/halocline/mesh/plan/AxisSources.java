package dev.halocline.mesh.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Along one axis, which parts own the cells that each part stores, its ghosts included. */
final class AxisSources {
    /** Cells that start at {@code source} in their owner and are stored from {@code target} on. */
    record Span(int source, int target, int length, boolean ghost) {}

    private final Cuts cuts;
    private final boolean periodic;
    private final int low;
    private final int high;
    private final Map<Integer, Map<Integer, List<Span>>> byPartAndOwner = new HashMap<>();

    AxisSources(Cuts cuts, boolean periodic, int low, int high) {
        this.cuts = cuts;
        this.periodic = periodic;
        this.low = low;
        this.high = high;
    }

    /** What {@code part} stores of the cells of {@code owner} and of its periodic images, in ascending order. */
    List<Span> spans(int part, int owner) {
        return byPartAndOwner.computeIfAbsent(part, _ -> walk(part, low, high)).getOrDefault(owner, List.of());
    }

    /** The parts that this one may take cells from or give cells to, itself included. */
    List<Integer> withinReach(int part) {
        int reach = Math.max(low, high);
        return List.copyOf(walk(part, reach, reach).keySet());
    }

    /** The number of spans that a part stores, its own among them. */
    int spanCount(int part) {
        return walk(part, low, high).values().stream().mapToInt(List::size).sum();
    }

    private Map<Integer, List<Span>> walk(int part, int below, int above) {
        int start = cuts.start(part);
        int from = periodic ? start - below : Math.max(0, start - below);
        int to = periodic ? cuts.start(part + 1) + above : Math.min(cuts.cells(), cuts.start(part + 1) + above);
        Map<Integer, List<Span>> byOwner = new HashMap<>();
        for (int target = from; target < to; ) {
            int source = Math.floorMod(target, cuts.cells());
            int owner = cuts.partOf(source);
            int length = Math.min(to - target, cuts.start(owner + 1) - source);
            byOwner.computeIfAbsent(owner, _ -> new ArrayList<>())
                    .add(new Span(source, target, length, target != start));
            target += length;
        }
        return byOwner;
    }
}
