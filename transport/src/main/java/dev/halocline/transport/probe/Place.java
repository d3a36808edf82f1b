package dev.halocline.transport.probe;

import dev.halocline.gpu.cpu.HostFacts;
import java.util.List;

/**
 * Where a probe's processes run.
 *
 * @param hosts one for each process, this one first; empty if all run here
 * @param cores those that processes here may use, such as {@code 0-3,8}; empty where a sandbox does not tell them
 */
public record Place(int processes, List<String> hosts, String cores) {
    /** One process, which sends to itself. */
    public static Place alone() {
        return new Place(1, List.of(), HostFacts.allowedCores());
    }

    boolean isLocal() {
        return hosts.isEmpty();
    }
}
