package dev.halocline.testing;

import static dev.halocline.ElementType.FLOAT64;
import static dev.halocline.ElementType.INT32;

import dev.halocline.Domain;
import dev.halocline.Exchange;
import dev.halocline.Field;
import dev.halocline.mesh.Ghost;

/** Two exchanges in flight, which are finished in the other order than they were started in. */
public final class CrossedExchanges {
    private CrossedExchanges() {}

    public static void check(Domain domain, Oracle oracle, int steps) {
        Field u = domain.field("u", FLOAT64, Ghost.of(1));
        Field v = domain.field("v", INT32, Ghost.of(7, 1, 0));
        Exchange first = domain.exchange(u);
        Exchange second = domain.exchange(v);
        domain.repeat(
                steps,
                domain.step()
                        .compute(sub -> oracle.fill(sub, u, sub.step()))
                        .start(first)
                        .compute(sub -> oracle.fill(sub, v, ~sub.step()))
                        .start(second)
                        .finish(second)
                        .compute(sub -> oracle.assertExchanged(sub, v, ~sub.step()))
                        .finish(first)
                        .compute(sub -> oracle.assertExchanged(sub, u, sub.step())));
    }
}
