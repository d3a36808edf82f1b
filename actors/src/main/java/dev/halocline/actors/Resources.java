package dev.halocline.actors;

import dev.halocline.config.Handling;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.PreparedTable;
import dev.halocline.gpu.Stream;
import dev.halocline.mesh.plan.Decomposition;
import dev.halocline.mesh.plan.Placement;
import dev.halocline.metrics.Meters;
import java.util.List;
import java.util.Optional;

/**
 * What all of a domain's actors share.
 *
 * @param subdomains those of this process, in ascending order
 * @param programsStream the stream that the program has lent, if any
 */
record Resources(
        Decomposition decomposition,
        Placement placement,
        List<Integer> subdomains,
        Declarations declarations,
        Device device,
        Handling handling,
        Meters meters,
        Optional<Stream> programsStream) {

    /** A subdomain as messages name it, with its rank if it is on another. */
    String name(int subdomain) {
        int rank = placement.rankOf(subdomain);
        return decomposition.name(subdomain) + (isHere(subdomain) ? "" : " on rank " + rank);
    }

    /** A table, which subdomains may share, as one of them runs it. */
    PreparedTable replaying(PreparedTable table) {
        return device.replaying(table, handling.graphs());
    }

    boolean isHere(int subdomain) {
        return placement.rankOf(subdomain) == placement.rankOf(subdomains.getFirst());
    }
}
