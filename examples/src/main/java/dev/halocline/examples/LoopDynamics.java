package dev.halocline.examples;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.halocline.Subdomain;
import dev.halocline.mesh.Extent;
import java.lang.foreign.MemorySegment;

/** The melt on the CPU. */
record LoopDynamics(Atoms atoms) implements Dynamics {
    private static double get(MemorySegment reals, long index) {
        return reals.getAtIndex(JAVA_DOUBLE_UNALIGNED, index);
    }

    private static void set(MemorySegment reals, long index, double value) {
        reals.setAtIndex(JAVA_DOUBLE_UNALIGNED, index, value);
    }

    private static int getInt(MemorySegment ints, long index) {
        return ints.getAtIndex(JAVA_INT_UNALIGNED, index);
    }

    private static double distanceSquared(MemorySegment x, long i, MemorySegment other, long j) {
        double dx = get(x, 3 * i) - get(other, 3 * j);
        double dy = get(x, 3 * i + 1) - get(other, 3 * j + 1);
        double dz = get(x, 3 * i + 2) - get(other, 3 * j + 2);
        return dx * dx + dy * dy + dz * dz;
    }

    /** The force between two atoms times their distance, from the inverse sixth power of that. */
    private static double virial(double inverse6) {
        return 48 * inverse6 * (inverse6 - 0.5);
    }

    @Override
    public void kickAndDrift(Subdomain sub) {
        MemorySegment x = atoms.x.segment(sub);
        MemorySegment v = atoms.v.segment(sub);
        MemorySegment force = atoms.force.segment(sub);
        MemorySegment before = atoms.xAtRebuild.segment(sub);
        double furthest = 0;
        for (long i = 0, count = atoms.list.count(sub); i < count; i++) {
            for (long at = 3 * i; at < 3 * i + 3; at++) {
                set(v, at, get(v, at) + Melt.TIME_STEP / 2 * get(force, at));
                set(x, at, get(x, at) + Melt.TIME_STEP * get(v, at));
            }
            furthest = Math.max(furthest, distanceSquared(x, i, before, i));
        }
        sub.contribute(atoms.furthestSquared, furthest);
    }

    private static int slab(double offset, int slabs) {
        return Math.clamp((int) (offset / Atoms.REACH), 0, slabs - 1);
    }

    private static Extent binOf(MemorySegment x, long i, Atoms.Bins bins) {
        return new Extent(
                slab(get(x, 3 * i) - bins.x(), bins.counts().x()),
                slab(get(x, 3 * i + 1) - bins.y(), bins.counts().y()),
                slab(get(x, 3 * i + 2) - bins.z(), bins.counts().z()));
    }

    private static int index(Atoms.Bins bins, int x, int y, int z) {
        return (z * bins.counts().y() + y) * bins.counts().x() + x;
    }

    @Override
    public void findNeighbours(Subdomain sub, Atoms.Bins bins) {
        MemorySegment x = atoms.x.segment(sub);
        MemorySegment links = atoms.links.segment(sub).fill((byte) -1);
        int count = atoms.list.count(sub);
        for (int i = count + atoms.list.ghosts(sub) - 1; i >= 0; i--) {
            Extent at = binOf(x, i, bins);
            int bin = index(bins, at.x(), at.y(), at.z());
            links.setAtIndex(JAVA_INT_UNALIGNED, (long) bins.count() + i, getInt(links, bin));
            links.setAtIndex(JAVA_INT_UNALIGNED, bin, i);
        }
        MemorySegment neighbours = atoms.neighbours.segment(sub);
        MemorySegment counts = atoms.neighbourCount.segment(sub);
        for (int i = 0; i < count; i++) {
            int found = listNeighbours(i, x, bins, links, neighbours);
            counts.setAtIndex(JAVA_INT_UNALIGNED, i, Math.min(found, Atoms.MOST_NEIGHBOURS));
            sub.contribute(atoms.mostNeighbours, found);
        }
        atoms.xAtRebuild.segment(sub).copyFrom(x.asSlice(0, 3L * Double.BYTES * count));
    }

    private static int listNeighbours(
            int i, MemorySegment x, Atoms.Bins bins, MemorySegment links, MemorySegment neighbours) {
        Extent at = binOf(x, i, bins);
        Extent all = bins.counts();
        long nexts = bins.count();
        int found = 0;
        for (int bz = Math.max(0, at.z() - 1); bz < Math.min(all.z(), at.z() + 2); bz++) {
            for (int by = Math.max(0, at.y() - 1); by < Math.min(all.y(), at.y() + 2); by++) {
                for (int bx = Math.max(0, at.x() - 1); bx < Math.min(all.x(), at.x() + 2); bx++) {
                    for (int j = getInt(links, index(bins, bx, by, bz)); j >= 0; j = getInt(links, nexts + j)) {
                        if (j != i
                                && distanceSquared(x, i, x, j) < Atoms.REACH * Atoms.REACH
                                && found++ < Atoms.MOST_NEIGHBOURS) {
                            neighbours.setAtIndex(JAVA_INT_UNALIGNED, (long) i * Atoms.MOST_NEIGHBOURS + found - 1, j);
                        }
                    }
                }
            }
        }
        return found;
    }

    @Override
    public void forceAndKick(Subdomain sub, double time) {
        MemorySegment x = atoms.x.segment(sub);
        MemorySegment v = atoms.v.segment(sub);
        MemorySegment force = atoms.force.segment(sub);
        MemorySegment neighbours = atoms.neighbours.segment(sub);
        MemorySegment counts = atoms.neighbourCount.segment(sub);
        for (long i = 0, count = atoms.list.count(sub); i < count; i++) {
            addUpForce(i, x, neighbours, getInt(counts, i), force);
            for (long at = 3 * i; at < 3 * i + 3; at++) {
                set(v, at, get(v, at) + time * get(force, at));
            }
        }
    }

    private static void addUpForce(long i, MemorySegment x, MemorySegment neighbours, int count, MemorySegment force) {
        double fx = 0;
        double fy = 0;
        double fz = 0;
        for (int k = 0; k < count; k++) {
            long j = getInt(neighbours, i * Atoms.MOST_NEIGHBOURS + k);
            double dx = get(x, 3 * i) - get(x, 3 * j);
            double dy = get(x, 3 * i + 1) - get(x, 3 * j + 1);
            double dz = get(x, 3 * i + 2) - get(x, 3 * j + 2);
            double squared = dx * dx + dy * dy + dz * dz;
            if (squared < Melt.CUTOFF * Melt.CUTOFF) {
                double inverse2 = 1 / squared;
                double strength = virial(inverse2 * inverse2 * inverse2) * inverse2;
                fx += dx * strength;
                fy += dy * strength;
                fz += dz * strength;
            }
        }
        set(force, 3 * i, fx);
        set(force, 3 * i + 1, fy);
        set(force, 3 * i + 2, fz);
    }

    @Override
    public void measure(Subdomain sub) {
        MemorySegment x = atoms.x.segment(sub);
        MemorySegment v = atoms.v.segment(sub);
        MemorySegment neighbours = atoms.neighbours.segment(sub);
        MemorySegment counts = atoms.neighbourCount.segment(sub);
        for (long i = 0, count = atoms.list.count(sub); i < count; i++) {
            double energy = 0;
            double virial = 0;
            for (int k = 0; k < getInt(counts, i); k++) {
                double squared = distanceSquared(x, i, x, getInt(neighbours, i * Atoms.MOST_NEIGHBOURS + k));
                if (squared < Melt.CUTOFF * Melt.CUTOFF) {
                    double inverse6 = 1 / (squared * squared * squared);
                    energy += 4 * inverse6 * (inverse6 - 1);
                    virial += virial(inverse6);
                }
            }
            // Each pair is met from both its ends.
            sub.contribute(atoms.pairEnergy, energy / 2);
            sub.contribute(atoms.virial, virial / 2);
            for (long at = 3 * i; at < 3 * i + 3; at++) {
                sub.contribute(atoms.speedsSquared, get(v, at) * get(v, at));
            }
        }
    }
}
