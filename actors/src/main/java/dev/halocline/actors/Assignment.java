package dev.halocline.actors;

import dev.halocline.gpu.PreparedTable;
import dev.halocline.mesh.plan.SubdomainPlan;
import java.util.List;

/**
 * One subdomain's part in one exchange, ready to run.
 *
 * @param port the subdomain's place among those of this process
 * @param inPlace whether MPI reads and writes the fields, so that there is nothing to pack or unpack
 */
record Assignment(
        DeclaredExchange exchange,
        int subdomain,
        int port,
        SubdomainPlan plan,
        boolean inPlace,
        long sendCapacity,
        long receiveCapacity,
        PreparedTable pack,
        PreparedTable unpack,
        PreparedTable localCopy,
        List<Walls.Pass> walls) {}
