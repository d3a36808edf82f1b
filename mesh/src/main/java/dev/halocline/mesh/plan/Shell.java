package dev.halocline.mesh.plan;

import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Ghost;
import java.util.ArrayList;
import java.util.List;

/**
 * A box, parted into the cells whose stencil stays inside it and the rest.
 *
 * @param around disjoint boxes, none of them empty
 */
public record Shell(Box inner, List<Box> around) {
    /** Peels z first and x last, so that the boxes with short rows are as small as can be. */
    public static Shell of(Box box, List<Ghost> reaches) {
        List<Box> around = new ArrayList<>();
        Box inner = box;
        for (Axis axis : Axis.ALL.reversed()) {
            int below = reaches.stream()
                    .mapToInt(reach -> reach.low().on(axis))
                    .max()
                    .orElse(0);
            int above = reaches.stream()
                    .mapToInt(reach -> reach.high().on(axis))
                    .max()
                    .orElse(0);
            int start = Math.min(box.end(axis), box.start(axis) + below);
            int end = Math.max(start, box.end(axis) - above);
            around.add(inner.with(axis, box.start(axis), start));
            around.add(inner.with(axis, end, box.end(axis)));
            inner = inner.with(axis, start, end);
        }
        return new Shell(inner, around.stream().filter(part -> part.cells() > 0).toList());
    }
}
