package dev.halocline.cli.comb;

import dev.halocline.mesh.Stencil;
import dev.halocline.mesh.plan.BoxCopy;
import dev.halocline.mesh.plan.FieldShape;
import dev.halocline.mesh.plan.Planner;
import dev.halocline.mesh.plan.SubdomainPlan;
import dev.halocline.mesh.plan.SubdomainPlan.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Lists a rank's messages, from the same plan that its exchanges follow. */
final class MessageSizes {
    private MessageSizes() {}

    /** @param withBoxes whether each message is followed by the boxes that are packed into it */
    static List<String> of(Problem problem, int rank, boolean withBoxes) {
        SubdomainPlan plan = new Planner(
                        problem.exchanged(),
                        List.of(new FieldShape(Double.BYTES, problem.halo().ghost())),
                        Stencil.BOX)
                .plan(problem.subdomainOf(rank), _ -> false);
        int vars = problem.workload().vars();
        List<String> lines = new ArrayList<>();
        for (boolean sends : List.of(true, false)) {
            // Partners follow each other round the ring of ranks, starting at this one.
            Map<Integer, List<Long>> boxesByDistance = new TreeMap<>();
            for (BoxCopy box : (sends ? plan.pack() : plan.unpack()).copies()) {
                Link link = plan.links().get(box.message());
                int distance = Math.floorMod(
                        problem.rankOf(link.neighbour()) - rank, problem.split().count());
                boxesByDistance
                        .computeIfAbsent(distance, _ -> new ArrayList<>())
                        .add(box.bytes());
            }
            boxesByDistance.forEach((distance, boxes) -> {
                int partner = (rank + distance) % problem.split().count();
                long bytes = vars * boxes.stream().mapToLong(Long::longValue).sum();
                String lead = String.format(Locale.ROOT, "%s: %4d partner", sends ? "send" : "recv", partner);
                lines.add(String.format(
                        Locale.ROOT,
                        "%s %4d tag %9d items %9d bytes",
                        lead,
                        sends ? partner : rank,
                        bytes / Double.BYTES,
                        bytes));
                if (withBoxes) {
                    boxes.stream()
                            .sorted()
                            .forEach(box -> lines.add(String.format(
                                    Locale.ROOT,
                                    "%s %4d %s %9d items/var %9d bytes/var",
                                    " ".repeat(lead.length()),
                                    vars,
                                    vars == 1 ? "var" : "vars",
                                    box / Double.BYTES,
                                    box)));
                }
            });
        }
        return lines;
    }
}
