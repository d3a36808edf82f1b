package dev.halocline;

import java.util.function.Consumer;

/**
 * The stages that each subdomain goes through, in order. A step is immutable: each method returns a longer one. Every
 * exchange that a step starts, it must finish.
 */
public interface Step {
    /**
     * {@return this step, then the program's own code} It is called for many subdomains at once, but never twice at
     * once for the same one.
     *
     * @param action loops over the subdomain's views, or launches kernels
     */
    Step compute(Consumer<Subdomain> action);

    /**
     * {@return this step, then a whole exchange}
     *
     * @param exchange the exchange
     */
    default Step exchange(Exchange exchange) {
        return start(exchange).finish(exchange);
    }

    /**
     * {@return this step, then the start of an exchange} Until it is finished, a program may read the interior of the
     * exchange's fields, and may neither write them nor read their ghosts.
     *
     * @param exchange the exchange
     */
    Step start(Exchange exchange);

    /**
     * {@return this step, then a wait until the ghosts are filled and the fields are free}
     *
     * @param exchange one that was started
     */
    Step finish(Exchange exchange);

    /**
     * {@return this step, then a whole exchange that is timed apart from all other work} The process's subdomains wait
     * for each other and for the device before it, and again after it. The time between is one sample of the exchange
     * timer. This is for benchmarks: a solver is faster without the waits.
     *
     * @param exchange the exchange
     */
    Step measure(Exchange exchange);

    /**
     * {@return this step, then a wait until every subdomain has come this far and the results are known} Contributions
     * then start afresh.
     *
     * @param reductions one or more, which travel together
     */
    Step reduce(Reduction... reductions);

    /**
     * {@return this step, then two fields trading their memory} Exchanges follow the fields.
     *
     * @param first a field
     * @param second another of the same type and ghosts
     */
    Step swap(Field first, Field second);
}
