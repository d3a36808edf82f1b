package dev.halocline.actors;

import dev.halocline.gpu.Device;
import dev.halocline.mesh.plan.Decomposition;
import dev.halocline.metrics.Meters;
import java.util.List;

/**
 * What all of a domain's actors share.
 *
 * @param subdomains those of this process, in ascending order
 */
record Resources(
        Decomposition decomposition,
        List<Integer> subdomains,
        Declarations declarations,
        Device device,
        Meters meters) {}
