package dev.halocline.examples;

import static dev.halocline.ElementType.FLOAT64;
import static dev.halocline.ElementType.INT32;

import dev.halocline.Combine;
import dev.halocline.Domain;
import dev.halocline.ElementArray;
import dev.halocline.Elements;
import dev.halocline.Particles;
import dev.halocline.Reduction;
import dev.halocline.Subdomain;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Extent;

/** The melt's arrays and sums, which are the same on every device. */
final class Atoms {
    /** The crystal has 78 within the cutoff and the skin, and the liquid about as many. */
    static final int MOST_NEIGHBOURS = 128;

    /** Four vectors, the neighbours, and three more ints. */
    static final int BYTES_PER_ATOM = 4 * 3 * Double.BYTES + (MOST_NEIGHBOURS + 3) * Integer.BYTES;

    static final double REACH = Melt.CUTOFF + Melt.SKIN;

    final Elements list;
    final ElementArray id;
    final ElementArray x;
    final ElementArray v;
    final Particles box;

    /** For each atom that a subdomain owns. They are computed afresh after a migration, and so need not travel. */
    private final Elements derived;

    final ElementArray neighbours;
    final ElementArray neighbourCount;
    final ElementArray force;
    final ElementArray xAtRebuild;

    /** The first atom of each bin, and then the next of each atom or ghost. -1 ends a bin. */
    private final Elements binning;

    final ElementArray links;

    final Reduction furthestSquared;
    final Reduction mostNeighbours;
    final Reduction speedsSquared;
    final Reduction pairEnergy;
    final Reduction virial;

    /** Cubes whose side is the reach, over a subdomain and its ghosts, from a lowest corner. */
    record Bins(double x, double y, double z, Extent counts) {
        int count() {
            return (int) counts.product();
        }
    }

    /** @param lattice the side of each cell of the grid */
    Atoms(Domain domain, double lattice) {
        list = domain.elements("atoms");
        id = list.array("id", INT32, 1);
        x = list.array("x", FLOAT64, 3);
        v = list.array("v", FLOAT64, 3);
        box = list.particles(
                x,
                new double[3],
                Axis.ALL.stream()
                        .mapToDouble(axis -> lattice * domain.grid().size().on(axis))
                        .toArray());
        derived = domain.elements("derived");
        neighbours = derived.array("neighbours", INT32, MOST_NEIGHBOURS);
        neighbourCount = derived.array("neighbour count", INT32, 1);
        force = derived.array("force", FLOAT64, 3);
        xAtRebuild = derived.array("x at the rebuild", FLOAT64, 3);
        binning = domain.elements("binning");
        links = binning.array("links", INT32, 1);
        furthestSquared = domain.reduction(Combine.MAX);
        mostNeighbours = domain.reduction(Combine.MAX);
        speedsSquared = domain.reduction(Combine.SUM);
        pairEnergy = domain.reduction(Combine.SUM);
        virial = domain.reduction(Combine.SUM);
    }

    void resize(Subdomain sub, int count) {
        derived.resize(sub, count);
        list.resize(sub, count);
    }

    Bins makeRoomForNeighbours(Subdomain sub) {
        Bins bins = new Bins(
                box.low(sub, Axis.X) - REACH,
                box.low(sub, Axis.Y) - REACH,
                box.low(sub, Axis.Z) - REACH,
                Extent.of(axis -> (int) Math.ceil((box.high(sub, axis) - box.low(sub, axis)) / REACH) + 2));
        derived.resize(sub, list.count(sub));
        binning.resize(sub, Math.addExact(bins.count(), list.count(sub) + list.ghosts(sub)));
        return bins;
    }
}
