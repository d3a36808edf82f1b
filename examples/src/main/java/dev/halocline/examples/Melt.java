package dev.halocline.examples;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.halocline.Combine;
import dev.halocline.DeviceKind;
import dev.halocline.Domain;
import dev.halocline.IndexHalo;
import dev.halocline.JobFailedException;
import dev.halocline.ListExchange;
import dev.halocline.Reduction;
import dev.halocline.Step;
import dev.halocline.Subdomain;
import dev.halocline.mesh.Extent;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.DoublePredicate;
import java.util.stream.Stream;

/** The standard Lennard-Jones melt, in reduced units: an fcc crystal, heated, by velocity Verlet with neighbour lists. */
public final class Melt {
    /** The memory that the atoms of one cell of the grid take, without their ghosts. */
    public static final int BYTES_PER_CELL = 4 * Atoms.BYTES_PER_ATOM;

    static final double TIME_STEP = 0.005;
    static final double CUTOFF = 2.5;
    static final double SKIN = 0.3;

    private static final double DENSITY = 0.8442;
    private static final double TEMPERATURE = 1.44;
    private static final double LATTICE = Math.cbrt(4 / DENSITY);

    /** A cell's atoms, in quarters of its side. None is on a face, where rounding would choose its subdomain. */
    private static final int[][] BASIS = {{1, 1, 1}, {3, 3, 1}, {3, 1, 3}, {1, 3, 3}};

    /** The state after a step. Energies are per atom. */
    public record Thermo(long atoms, double temperature, double pairEnergy, double totalEnergy, double pressure) {}

    private final Domain domain;
    private final Atoms atoms;
    private final Dynamics dynamics;
    private final Reduction migrations;
    private final Step step;
    private final Step measurement;
    private final Reduction count;
    private long migrated;

    /** Builds the crystal, with four atoms in each cell of the domain's grid, which is periodic and has three axes. */
    public Melt(Domain domain) {
        this.domain = domain;
        atoms = new Atoms(domain, LATTICE);
        dynamics = domain.device() == DeviceKind.CUDA ? new KernelDynamics(domain, atoms) : new LoopDynamics(atoms);
        migrations = domain.reduction(Combine.SUM);
        count = domain.reduction(Combine.SUM);

        IndexHalo halo = atoms.box.halo(CUTOFF + SKIN);
        ListExchange positions = halo.gather(atoms.x);
        ListExchange migration = atoms.box.migration();
        Step newGhosts = domain.step()
                .exchange(migration)
                .compute(sub -> sub.contribute(
                        migrations, (double) migration.needed(sub).send()))
                .rebuild(halo);
        DoublePredicate halfTheSkin = squared -> squared >= SKIN * SKIN / 4;
        step = domain.step()
                .compute(dynamics::kickAndDrift)
                .reduce(atoms.furthestSquared)
                .when(atoms.furthestSquared, halfTheSkin, newGhosts)
                .exchange(positions)
                .when(atoms.furthestSquared, halfTheSkin, domain.step().compute(this::findNeighbours))
                .compute(sub -> dynamics.forceAndKick(sub, TIME_STEP / 2));
        measurement = domain.step()
                .compute(dynamics::measure)
                .compute(sub -> sub.contribute(count, atoms.list.count(sub)))
                .reduce(count, migrations, atoms.speedsSquared, atoms.pairEnergy, atoms.virial, atoms.mostNeighbours);

        heatTheCrystal();
        domain.warmUp(
                1,
                domain.step()
                        .rebuild(halo)
                        .exchange(positions)
                        .compute(this::findNeighbours)
                        .compute(sub -> dynamics.forceAndKick(sub, 0)));
    }

    public Step step() {
        return step;
    }

    /** How often an atom had changed its subdomain by the last measurement. */
    public long migrated() {
        return migrated;
    }

    /** The numbers of a subdomain's own atoms. */
    int[] ids(Subdomain sub) {
        int[] all = new int[atoms.list.count(sub) + atoms.list.ghosts(sub)];
        sub.read(atoms.id, MemorySegment.ofArray(all));
        return Arrays.copyOf(all, atoms.list.count(sub));
    }

    public Thermo measure() {
        domain.warmUp(1, measurement);
        if (atoms.mostNeighbours.value() > Atoms.MOST_NEIGHBOURS) {
            throw new JobFailedException(
                    "An atom had %.0f neighbours, and the lists hold %d."
                            .formatted(atoms.mostNeighbours.value(), Atoms.MOST_NEIGHBOURS),
                    null);
        }
        migrated += (long) migrations.value();
        double all = count.value();
        double twiceKinetic = atoms.speedsSquared.value();
        double pair = atoms.pairEnergy.value();
        double volume = (double) domain.grid().size().product() * LATTICE * LATTICE * LATTICE;
        return new Thermo(
                (long) all,
                twiceKinetic / (3 * all - 3),
                pair / all,
                (pair + twiceKinetic / 2) / all,
                (twiceKinetic + atoms.virial.value()) / (3 * volume));
    }

    private void findNeighbours(Subdomain sub) {
        dynamics.findNeighbours(sub, atoms.makeRoomForNeighbours(sub));
    }

    /** Draws each velocity from its atom's number alone, so that no split changes it. */
    private static double[] drawVelocity(int id) {
        SplittableRandom random = new SplittableRandom(id);
        return new double[] {random.nextDouble() - 0.5, random.nextDouble() - 0.5, random.nextDouble() - 0.5};
    }

    private int firstId(int x, int y, int z) {
        Extent cells = domain.grid().size();
        return BASIS.length * ((z * cells.y() + y) * cells.x() + x);
    }

    private void heatTheCrystal() {
        List<Reduction> momentum =
                Stream.generate(() -> domain.reduction(Combine.SUM)).limit(3).toList();
        Consumer<Subdomain> addUp = sub -> Cells.forEach(sub.box(), (x, y, z) -> {
            for (int site = 0; site < BASIS.length; site++) {
                double[] velocity = drawVelocity(firstId(x, y, z) + site);
                for (int axis = 0; axis < 3; axis++) {
                    sub.contribute(momentum.get(axis), velocity[axis]);
                    sub.contribute(atoms.speedsSquared, velocity[axis] * velocity[axis]);
                }
            }
        });
        domain.warmUp(
                1,
                domain.step()
                        .compute(sub -> atoms.resize(
                                sub, Math.toIntExact(BASIS.length * sub.box().cells())))
                        .compute(addUp)
                        .reduce(momentum.get(0), momentum.get(1), momentum.get(2), atoms.speedsSquared));
        double all = (double) BASIS.length * (double) domain.grid().size().product();
        double[] drift = momentum.stream().mapToDouble(sum -> sum.value() / all).toArray();
        double withoutDrift = atoms.speedsSquared.value()
                - all * Arrays.stream(drift).map(v -> v * v).sum();
        double scale = Math.sqrt(TEMPERATURE * (3 * all - 3) / withoutDrift);
        domain.forEach(sub -> place(sub, drift, scale));
    }

    private void place(Subdomain sub, double[] drift, double scale) {
        long owned = atoms.list.count(sub);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ids = arena.allocate(JAVA_INT, owned);
            MemorySegment positions = arena.allocate(JAVA_DOUBLE, 3 * owned);
            MemorySegment velocities = arena.allocate(JAVA_DOUBLE, 3 * owned);
            long[] next = {0};
            Cells.forEach(sub.box(), (x, y, z) -> {
                int[] cell = {x, y, z};
                for (int site = 0; site < BASIS.length; site++) {
                    long atom = next[0]++;
                    ids.setAtIndex(JAVA_INT, atom, firstId(x, y, z) + site);
                    double[] velocity = drawVelocity(firstId(x, y, z) + site);
                    for (int axis = 0; axis < 3; axis++) {
                        positions.setAtIndex(
                                JAVA_DOUBLE, 3 * atom + axis, LATTICE * (cell[axis] + BASIS[site][axis] / 4.0));
                        velocities.setAtIndex(JAVA_DOUBLE, 3 * atom + axis, scale * (velocity[axis] - drift[axis]));
                    }
                }
            });
            sub.write(atoms.id, ids);
            sub.write(atoms.x, positions);
            sub.write(atoms.v, velocities);
        }
    }
}
