package dev.halocline;

import static dev.halocline.ElementType.FLOAT64;
import static dev.halocline.ElementType.INT32;
import static dev.halocline.ElementType.INT64;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.RefusedException;
import dev.halocline.mesh.Stencil;
import dev.halocline.testing.Oracle;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each misuse is refused, and leaves a domain that still works. */
class MisuseTest {
    private static final Grid GRID = Grid.of(8, 4).periodic();

    private final Domain domain = open();
    private final Field u = domain.field("u", FLOAT64, Ghost.of(1));
    private final Field next = domain.field("next", FLOAT64, Ghost.of(1));
    private final Exchange halo = domain.exchange(u);

    private static Domain open() {
        return Domain.of(GRID).subdomains(2).only(DeviceKind.CPU).open();
    }

    private static void assertRefused(ThrowingCallable call, String... words) {
        assertThatThrownBy(call).isInstanceOf(RefusedException.class).hasMessageContainingAll(words);
    }

    @AfterEach
    void domainStillWorks() {
        try (domain) {
            Oracle oracle = new Oracle(GRID, Stencil.BOX);
            domain.forEach(sub -> oracle.fill(sub, u, 1));
            domain.repeat(1, domain.step().exchange(halo));
            domain.forEach(sub -> oracle.assertExchanged(sub, u, 1));
        }
    }

    @Test
    void badDeclarationsAreRefused() {
        assertRefused(() -> domain.field("u", INT32, Ghost.of(0)), "named u");
        assertRefused(() -> domain.exchange(), "one or more");
        assertRefused(() -> domain.exchange(u, next, u), "[u, next, u]");
        assertRefused(() -> domain.scratch(0), "0 bytes");
        assertRefused(() -> ElementType.opaque(0), "0 bytes");
        assertRefused(() -> ElementType.opaque(33), "33 bytes", "1 to 32");
    }

    @Test
    void unbalancedStepsAreRefused() {
        assertRefused(() -> domain.repeat(1, domain.step().start(halo)), "exchange of u", "never finishes");
        assertRefused(() -> domain.step().finish(halo), "exchange of u", "not in flight");
        assertRefused(() -> domain.step().exchange(halo).finish(halo), "not in flight");
        assertRefused(() -> domain.repeat(-1, domain.step()), "-1");
    }

    @Test
    void fieldInFlightCannotBeExchangedAgainOrSwapped() {
        Step started = domain.step().start(halo);
        Exchange both = domain.exchange(next, u);
        assertRefused(() -> started.start(halo), "field u", "in flight");
        assertRefused(() -> started.measure(both), "field u", "in flight");
        assertRefused(() -> started.swap(next, u), "field u", "swap");
    }

    @Test
    void unlikeFieldsCannotBeSwapped() {
        Field wider = domain.field("wider", FLOAT64, Ghost.of(2));
        Field longs = domain.field("longs", INT64, Ghost.of(1));
        assertRefused(() -> domain.step().swap(u, wider), "wider", "2x2x0");
        assertRefused(() -> domain.step().swap(u, longs), "float64", "int64");
    }

    @Test
    void lookalikesFromAnotherDomainAreRefused() {
        try (Domain other = open()) {
            Field theirs = other.field("u", FLOAT64, Ghost.of(1));
            Exchange theirHalo = other.exchange(theirs);
            assertRefused(() -> domain.exchange(theirs), "did not make the field u");
            assertRefused(() -> domain.step().start(theirHalo), "did not make");
            assertRefused(() -> domain.step().swap(next, theirs), "did not make");
            assertRefused(() -> domain.repeat(1, other.step()), "did not make");
            domain.forEach(sub -> assertRefused(() -> sub.view(theirs), "did not make"));
        }
    }

    @Test
    void callbackCannotCallItsDomain() {
        domain.forEach(_ -> {
            assertRefused(() -> domain.forEach(_ -> {}), "callback");
            assertRefused(() -> domain.field("late", INT32, Ghost.of(0)), "callback");
            assertRefused(domain::close, "callback");
        });
    }

    @Test
    void subdomainCannotBeUsedAfterItsCallbackOrOnAnotherThread() {
        AtomicReference<Subdomain> kept = new AtomicReference<>();
        domain.forEach(sub -> {
            kept.set(sub);
            CompletableFuture.runAsync(() -> assertRefused(() -> sub.view(u), "outside its callback"))
                    .join();
        });
        assertRefused(() -> kept.get().view(u), "outside its callback");
    }

    @Test
    void closedDomainRefusesAllButClose() {
        Domain closed = open();
        Step step = closed.step();
        closed.close();
        closed.close();
        assertRefused(() -> closed.repeat(1, step), "closed");
        assertRefused(() -> closed.field("u", INT32, Ghost.of(0)), "closed");
    }

    @Test
    void settingsThatCannotTakeEffectAreRefused() {
        assertRefused(() -> Domain.of(GRID).set("ghost", "2"), "ghost", "no effect");
        assertRefused(() -> Domain.of(GRID).set("thraeds", "2"), "thraeds", "threads");
        assertRefused(
                () -> Domain.of(GRID).only(DeviceKind.CPU).set("device", "cuda").open(), "cpu only");
    }
}
