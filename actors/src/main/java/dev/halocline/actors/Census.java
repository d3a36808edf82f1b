package dev.halocline.actors;

import dev.halocline.gpu.Device;
import dev.halocline.gpu.cpu.HostFacts;
import dev.halocline.mesh.plan.Placement;
import dev.halocline.metrics.Setup;
import dev.halocline.transport.Ranks;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;

/** Tells every rank where the others run, and shares a host's cores among the ranks that may use the same ones. */
final class Census {
    private static final String DOING = "listing the ranks";

    private Census() {}

    static List<Setup.Rank> take(Ranks ranks, Placement placement, Device device, OptionalInt threadsAskedFor) {
        String host = HostFacts.hostName();
        String cores = host + " " + HostFacts.allowedCores();
        int share = Runtime.getRuntime().availableProcessors()
                / Collections.frequency(ranks.allGather(cores, DOING), cores);
        int subdomains = placement.subdomainsOf(ranks.rank()).size();
        int threads = threadsAskedFor.orElse(Math.clamp(share, 1, subdomains));
        return ranks
                .allGather(
                        String.join("\n", host, device.name(), Integer.toString(threads), Integer.toString(subdomains)),
                        DOING)
                .stream()
                .map(text -> text.lines().toList())
                .map(facts -> new Setup.Rank(
                        facts.get(0), facts.get(1), Integer.parseInt(facts.get(2)), Integer.parseInt(facts.get(3))))
                .toList();
    }
}
