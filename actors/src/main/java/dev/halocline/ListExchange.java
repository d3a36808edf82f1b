package dev.halocline;

/**
 * An exchange of {@link Elements}, which runs wherever an {@link Exchange} does and has no fields. It keeps a send and a
 * receive buffer on each subdomain. One that is too small grows to its need times the setting {@code overallocation}.
 */
public interface ListExchange extends Exchange {
    /**
     * The sizes of a subdomain's two buffers, in elements.
     *
     * @param send that of the send buffer
     * @param receive that of the receive buffer
     */
    record Size(long send, long receive) {}

    /**
     * {@return the room that its halo's lists need, or that its last migration needed}
     *
     * @param subdomain the one that the callback was given
     */
    Size needed(Subdomain subdomain);

    /**
     * {@return the room that it has}
     *
     * @param subdomain the one that the callback was given
     */
    Size capacity(Subdomain subdomain);

    /**
     * Makes each subdomain's buffers this large, if they are smaller. It is a call to the domain, between steps.
     *
     * @param size the room to have
     */
    void reserve(Size size);

    /** Frees the room beyond what is {@link #needed}. It is a call to the domain, between steps. */
    void shrinkToFit();
}
