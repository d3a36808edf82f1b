package dev.halocline;

import dev.halocline.mesh.Axis;

/**
 * {@link Elements} with positions in a box. Each subdomain has the part of the box that lies over its cells. Along an
 * axis that is not periodic, the outer subdomains also have all that lies beyond the box.
 */
public interface Particles {
    /**
     * {@return where a subdomain's part starts}
     *
     * @param subdomain a subdomain
     * @param axis one of the grid's
     */
    double low(Subdomain subdomain, Axis axis);

    /**
     * {@return where it ends, which is the next one's start}
     *
     * @param subdomain a subdomain
     * @param axis one of the grid's
     */
    double high(Subdomain subdomain, Axis axis);

    /**
     * {@return a new exchange that wraps the positions into the box, and moves each particle to the subdomain that it
     * is in} In all else it is an {@link Elements#migration}.
     */
    ListExchange migration();

    /**
     * {@return a new halo of every particle and periodic image that lies within a distance, along each axis, of a
     * subdomain's part} A gather shifts the positions to those of the images.
     *
     * @param cutoff the distance, which may be wider than a subdomain or the box
     */
    IndexHalo halo(double cutoff);
}
