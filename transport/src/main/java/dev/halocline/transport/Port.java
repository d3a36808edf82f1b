package dev.halocline.transport;

import dev.halocline.gpu.Memory;
import java.util.List;

/**
 * One subdomain's end of an exchange.
 *
 * @param links in ascending order of neighbour; each neighbour has a link back
 */
public record Port(int subdomain, List<Link> links) {
    /**
     * The buffers for one neighbour, which may be the subdomain itself. Each is aligned to 16 bytes, and may be empty.
     * A port's send buffers lie in order in one allocation, and so do its receive buffers.
     *
     * @param rank where the neighbour is
     */
    public record Link(int neighbour, int rank, Memory send, Memory receive) {}

    /** The place in {@link #links} of the link to a neighbour. */
    public int linkTo(int neighbour) {
        for (int link = 0; link < links.size(); link++) {
            if (links.get(link).neighbour() == neighbour) {
                return link;
            }
        }
        throw new IllegalArgumentException("Subdomain %d has no link to %d".formatted(subdomain, neighbour));
    }
}
