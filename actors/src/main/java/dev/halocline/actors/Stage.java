package dev.halocline.actors;

import java.util.function.Consumer;

/** One instruction of a subdomain's program. */
sealed interface Stage {
    /** Runs code, the user's or the domain's own, that works on the subdomain's memory. */
    record Task(Consumer<? super SubdomainMemory> action) implements Stage {}

    record Swap(DeclaredField first, DeclaredField second) implements Stage {}

    /** Packs and lends. The subdomain does not wait. */
    record Start(DeclaredExchange exchange) implements Stage {}

    /** Waits until the transport has the exchange's messages, so that a long task does not hold them up. */
    record Dispatch(DeclaredExchange exchange) implements Stage {}

    /** Waits for the exchange. Unless barriers time it, the time in its stages is a sample of the exchange timer. */
    record Finish(DeclaredExchange exchange, boolean betweenBarriers) implements Stage {}

    /** Waits for the kernels that the subdomain has launched. */
    record Drain() implements Stage {}

    /** Waits for all the process's subdomains. */
    enum Barrier implements Stage {
        START_CLOCK,
        STOP_CLOCK
    }
}
