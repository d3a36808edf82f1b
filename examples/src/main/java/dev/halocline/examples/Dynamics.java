package dev.halocline.examples;

import dev.halocline.Subdomain;

/**
 * The melt's work on one subdomain, for one kind of device. Each atom lists all its neighbours and adds up its own
 * force, so the order of every sum is fixed.
 */
interface Dynamics {
    /** The first half of a step. It contributes how far any atom is from where the lists were built. */
    void kickAndDrift(Subdomain sub);

    void findNeighbours(Subdomain sub, Atoms.Bins bins);

    /** Computes the forces, and lets them act on the velocities for some time. */
    void forceAndKick(Subdomain sub, double time);

    /** Contributes to the sums of the speeds, the pair energy and the virial. */
    void measure(Subdomain sub);
}
