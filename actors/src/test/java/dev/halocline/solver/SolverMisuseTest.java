package dev.halocline.solver;

import static dev.halocline.ElementType.FLOAT32;
import static dev.halocline.ElementType.FLOAT64;
import static dev.halocline.ElementType.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.halocline.Boundary;
import dev.halocline.Combine;
import dev.halocline.DeviceKind;
import dev.halocline.Domain;
import dev.halocline.ElementType;
import dev.halocline.Exchange;
import dev.halocline.Field;
import dev.halocline.Strided;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Face;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.RefusedException;
import dev.halocline.mesh.Stencil;
import java.lang.foreign.Arena;
import org.junit.jupiter.api.Test;

class SolverMisuseTest {
    private static final Grid GRID = Grid.of(8, 6).periodic(Axis.X);

    private static Domain.Builder builder() {
        return Domain.of(GRID).only(DeviceKind.CPU);
    }

    private static void assertRefused(Runnable call, String... mentions) {
        assertThatThrownBy(call::run).isInstanceOf(RefusedException.class).hasMessageContainingAll(mentions);
    }

    @Test
    void aProgramsOwnLoopFinishesWhatItStartsBeforeAnythingElse() {
        try (Domain domain = builder().open()) {
            Field u = domain.field("u", FLOAT64, Ghost.of(1));
            Exchange halo = domain.exchange(u);
            assertRefused(() -> domain.finish(halo), "start");
            domain.start(halo);
            assertRefused(() -> domain.start(halo), "inish");
            assertRefused(() -> domain.forEach(_ -> {}), "inish");
            Exchange late = domain.exchange(domain.field("v", FLOAT64, Ghost.of(1)));
            assertRefused(() -> domain.start(late), "before the first start");
            domain.finish(halo);
            domain.forEach(sub -> assertThat(sub.step()).isEqualTo(1));
        }
    }

    @Test
    void aBoundaryThatCannotWorkIsRefused() {
        try (Domain domain = builder().open()) {
            Field u = domain.field("u", INT32, Ghost.of(1));
            Field raw = domain.field("raw", ElementType.opaque(2), Ghost.of(1));
            assertRefused(() -> domain.boundary(u, Boundary.edge(), Face.X_LOW), "x_low", "periodic");
            assertRefused(() -> domain.boundary(u, Boundary.constant(0.5)), "0.5", "int32");
            Field single = domain.field("single", FLOAT32, Ghost.of(1));
            assertRefused(() -> domain.boundary(single, Boundary.constant(1e300)), "float32", "fits");
            assertRefused(() -> domain.boundary(raw, Boundary.antisymmetric()), "raw");
            assertRefused(() -> domain.boundary(raw, Boundary.constant(new byte[3])), "2 bytes");
            var _ = domain.exchange(u);
            assertRefused(() -> domain.boundary(u, Boundary.edge()), "before");
        }
    }

    @Test
    void aMirrorOfCellsThatASubdomainDoesNotStoreIsRefused() {
        try (Domain domain = builder().divide(1, 6).open()) {
            Field u = domain.field("u", INT32, new Ghost(new Extent(0, 2, 0), new Extent(0, 0, 0)));
            domain.boundary(u, Boundary.symmetric());
            assertRefused(() -> domain.run(domain.exchange(u)), "y_low", "as wide on both sides");
        }
    }

    @Test
    void anExchangeOrAReductionThatCannotWorkIsRefused() {
        try (Domain domain = builder().open();
                Domain other = builder().open()) {
            Field raw = domain.field("raw", ElementType.opaque(2), Ghost.of(1));
            assertRefused(() -> domain.exchange(Stencil.BOX, Ghost.of(2), raw), "fewer layers");
            assertRefused(() -> domain.reverse(domain.exchange(raw), Combine.SUM), "raw");
            assertRefused(() -> domain.field("w", FLOAT64, Ghost.of(1), Axis.Z), "z");
            assertRefused(() -> domain.step().reduce(other.reduction(Combine.SUM)), "did not make");
            assertRefused(() -> domain.reduction(Combine.SUM).value(), "reduce");
        }
    }

    @Test
    void oneArrayForSeveralSubdomainsIsRefused() {
        try (Domain domain = builder().subdomains(2).open();
                Arena arena = Arena.ofConfined()) {
            Strided array = new Strided(arena.allocate(1024, 8).address(), 10, 0);
            assertRefused(() -> domain.adopt("u", FLOAT64, Ghost.of(1), _ -> array), "subdomain 1", "its own memory");
        }
    }

    @Test
    void cutsOwnersAndMemoryThatDoNotFitAreRefused() {
        assertRefused(() -> builder().cuts(Axis.X, 0, 5, 5).open(), "x");
        assertRefused(() -> builder().cuts(Axis.X, 0, 8).open(), "x");
        assertRefused(() -> builder().cuts(Axis.X, 0, 3).subdomains(2).open(), "own cuts");
        assertRefused(() -> builder().cuts(Axis.X, 0, 3).owners(0, 1).open(), "rank");
        assertRefused(() -> builder().cudaStream(0).open(), "stream");
        try (Domain domain = builder().subdomains(1).open();
                Arena arena = Arena.ofConfined()) {
            long address = arena.allocate(1024, 8).address();
            assertRefused(
                    () -> domain.adopt("u", FLOAT64, Ghost.of(1), _ -> new Strided(address, 9, 0)), "at least 10");
            assertRefused(
                    () -> domain.adopt("u", FLOAT64, Ghost.of(1), _ -> new Strided(address + 4, 10, 0)),
                    "multiple of 8");
        }
    }
}
