package dev.halocline.cli.mpi;

import dev.halocline.Domain;
import dev.halocline.ElementType;
import dev.halocline.Exchange;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import java.time.Duration;
import java.time.Instant;

/** A solver with one subdomain on each rank, whose rank 1 goes wrong at step 5. */
final class FaultyProgram {
    /** Is printed at that moment, before the time. */
    static final String MARK = "The fault is at ";

    enum Fault {
        CALLBACK_THROWS,
        MAIN_THROWS,
        MAIN_RETURNS,
        CALLBACK_SLEEPS
    }

    private FaultyProgram() {}

    public static void main(String[] arguments) {
        Fault fault = Fault.valueOf(arguments[0]);
        try (Domain domain = Domain.of(Grid.of(12)).set("device", "cpu").open()) {
            Exchange halo = domain.exchange(domain.field("u", ElementType.FLOAT64, Ghost.of(1)));
            domain.repeat(5, domain.step().exchange(halo));
            if (domain.rank() == 1) {
                System.out.println(MARK + Instant.now());
                switch (fault) {
                    case CALLBACK_THROWS -> domain.forEach(_ -> diverge());
                    case MAIN_THROWS -> diverge();
                    case CALLBACK_SLEEPS -> domain.forEach(_ -> sleep());
                    case MAIN_RETURNS -> {}
                }
                return;
            }
            domain.repeat(5, domain.step().exchange(halo));
        }
    }

    private static void diverge() {
        throw new IllegalStateException("the solver diverged");
    }

    private static void sleep() {
        try {
            Thread.sleep(Duration.ofHours(1));
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
