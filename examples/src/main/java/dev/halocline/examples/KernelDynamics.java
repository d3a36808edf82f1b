package dev.halocline.examples;

import dev.halocline.Domain;
import dev.halocline.Kernel;
import dev.halocline.Reduction;
import dev.halocline.Subdomain;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Extent;

/** The melt on a GPU, by the kernels of melt.cu. */
final class KernelDynamics implements Dynamics {
    private static final int THREADS = 128;

    private final Atoms atoms;
    private final Kernel kickAndDrift;
    private final Kernel emptyBins;
    private final Kernel fillBins;
    private final Kernel sortBins;
    private final Kernel findNeighbours;
    private final Kernel forceAndKick;
    private final Kernel measure;

    KernelDynamics(Domain domain, Atoms atoms) {
        this.atoms = atoms;
        String ptx = Ptx.read("melt");
        kickAndDrift = domain.kernel(ptx, "kick_and_drift");
        emptyBins = domain.kernel(ptx, "empty_bins");
        fillBins = domain.kernel(ptx, "fill_bins");
        sortBins = domain.kernel(ptx, "sort_bins");
        findNeighbours = domain.kernel(ptx, "find_neighbours");
        forceAndKick = domain.kernel(ptx, "force_and_kick");
        measure = domain.kernel(ptx, "measure");
    }

    /** Each block has a slot of its own in a reduction. */
    private static void launch(Subdomain sub, Kernel kernel, int items, Object... arguments) {
        Extent blocks = new Extent(Math.min(Reduction.SLOTS, Math.ceilDiv(items, THREADS)), 1, 1);
        sub.launch(kernel, blocks, new Extent(THREADS, 1, 1), arguments);
    }

    @Override
    public void kickAndDrift(Subdomain sub) {
        int count = atoms.list.count(sub);
        launch(
                sub,
                kickAndDrift,
                count,
                count,
                atoms.x,
                atoms.v,
                atoms.force,
                atoms.xAtRebuild,
                Melt.TIME_STEP,
                atoms.furthestSquared);
    }

    @Override
    public void findNeighbours(Subdomain sub, Atoms.Bins bins) {
        int count = atoms.list.count(sub);
        int all = count + atoms.list.ghosts(sub);
        Box box = Box.of(bins.counts());
        launch(sub, emptyBins, bins.count(), bins.count(), atoms.links);
        launch(sub, fillBins, all, all, atoms.x, bins.x(), bins.y(), bins.z(), Atoms.REACH, box, atoms.links);
        launch(sub, sortBins, bins.count(), bins.count(), atoms.links);
        launch(
                sub,
                findNeighbours,
                count,
                count,
                atoms.x,
                bins.x(),
                bins.y(),
                bins.z(),
                Atoms.REACH,
                box,
                atoms.links,
                Atoms.MOST_NEIGHBOURS,
                atoms.neighbours,
                atoms.neighbourCount,
                atoms.xAtRebuild,
                atoms.mostNeighbours);
    }

    @Override
    public void forceAndKick(Subdomain sub, double time) {
        int count = atoms.list.count(sub);
        launch(
                sub,
                forceAndKick,
                count,
                count,
                atoms.x,
                atoms.v,
                atoms.neighbours,
                atoms.neighbourCount,
                Melt.CUTOFF,
                atoms.force,
                time);
    }

    @Override
    public void measure(Subdomain sub) {
        int count = atoms.list.count(sub);
        launch(
                sub,
                measure,
                count,
                count,
                atoms.x,
                atoms.v,
                atoms.neighbours,
                atoms.neighbourCount,
                Melt.CUTOFF,
                atoms.speedsSquared,
                atoms.pairEnergy,
                atoms.virial);
    }
}
