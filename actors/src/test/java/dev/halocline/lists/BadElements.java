package dev.halocline.lists;

import static dev.halocline.ElementType.FLOAT64;
import static dev.halocline.ElementType.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.halocline.Domain;
import dev.halocline.ElementArray;
import dev.halocline.Elements;
import dev.halocline.IndexHalo;
import dev.halocline.ListExchange;
import dev.halocline.Particles;
import dev.halocline.Step;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.RefusedException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Bad input on the last subdomain, while the others have good elements to send. */
final class BadElements {
    private static final int COUNT = 5;
    private static final IndexHalo.Exports GOOD = new IndexHalo.Exports(new int[] {4, 2}, new int[] {0, 2});

    private final Domain domain;
    private final Elements elements;
    private final ElementArray destination;
    private final ElementArray x;
    private volatile IndexHalo.Exports exportsOfLast = GOOD;

    private BadElements(Domain domain) {
        this.domain = domain;
        elements = domain.elements("atoms");
        destination = elements.array("destination", INT32, 1);
        x = elements.array("x", FLOAT64, 1);
    }

    static void areRefusedBeforeAnythingMoves(Function<Grid, Domain.Builder> builder) {
        try (Domain domain = builder.apply(Grid.of(3).periodic()).divide(3).open()) {
            new BadElements(domain).check();
        }
    }

    private void check() {
        IndexHalo halo = elements.halo(sub -> sub.index() == 2 ? exportsOfLast : GOOD);
        ListExchange gather = halo.gather(x);
        Particles box = elements.particles(x, new double[] {0}, new double[] {3});
        Step rebuild = domain.step().rebuild(halo);

        fill(0, 0.5);
        domain.repeat(1, rebuild);
        exportsOfLast = new IndexHalo.Exports(new int[] {1, 5}, new int[] {0, 0});
        assertRefused(rebuild, "Element 5 of the list atoms on subdomain 2 (2, 0, 0) is export 1, and does not exist");
        exportsOfLast = new IndexHalo.Exports(new int[] {-1}, new int[] {0});
        assertRefused(rebuild, "Element -1 ");
        exportsOfLast = new IndexHalo.Exports(new int[] {1, 3}, new int[] {0, 3});
        assertRefused(rebuild, "Element 3 ", "subdomain 3, which does not exist. Use 0 to 2.");
        exportsOfLast = new IndexHalo.Exports(new int[] {1}, new int[] {Elements.DROP});
        assertRefused(rebuild, "Element 1 ", "subdomain -1");
        exportsOfLast = new IndexHalo.Exports(new int[] {1, 4}, new int[] {0});
        assertRefused(rebuild, "Element 4 ", "2 elements and 1 destinations");
        exportsOfLast = new IndexHalo.Exports(new int[] {1}, new int[] {0, 1});
        assertRefused(rebuild, "Destination 1 ", "1 elements and 2 destinations");
        domain.run(gather);
        domain.forEach(sub -> assertThat(Arrays.stream(Pieces.doubles(sub, elements, x))
                        .skip(COUNT)
                        .boxed()
                        .toList())
                .isEqualTo(sub.index() == 1 ? List.of() : Collections.nCopies(3, sub.index() == 0 ? -4.0 : 2.5)));

        Step migrate = domain.step().exchange(elements.migration(destination));
        for (int unknown : new int[] {3, -2, Integer.MIN_VALUE}) {
            fill(unknown, 0.5);
            assertRefused(migrate, "Element 3 ", "subdomain " + unknown + ", which does not exist");
        }
        Step byPosition = domain.step().exchange(box.migration());
        Step ghosts = domain.step().rebuild(box.halo(0.25));
        for (double nowhere : new double[] {Double.NaN, Double.NEGATIVE_INFINITY}) {
            fill(0, nowhere);
            assertRefused(byPosition, "Element 3 ", "is at [" + nowhere + "]");
            assertRefused(ghosts, "Element 3 ", "is at [" + nowhere + "]");
        }
        fill(0, 1e300);
        assertRefused(ghosts, "Element 3 ", "Migrate first");

        // Its image is so near the high end that it would be rounded onto it.
        fill(0, -1e-20);
        domain.repeat(1, byPosition);
        domain.forEach(sub -> {
            assertThat(elements.count(sub)).isEqualTo(List.of(5, 3, 7).get(sub.index()));
            assertThat(Arrays.stream(Pieces.doubles(sub, elements, x)))
                    .allMatch(place -> (int) Math.floor(place) == sub.index());
        });
    }

    /** Element 3 of the last subdomain gets these values. */
    private void fill(int badDestination, double badPosition) {
        domain.forEach(sub -> {
            boolean last = sub.index() == 2;
            elements.resize(sub, COUNT);
            sub.write(
                    destination, MemorySegment.ofArray(new int[] {0, 1, 2, last ? badDestination : 0, Elements.DROP}));
            sub.write(x, MemorySegment.ofArray(new double[] {0.5, 1.5, 2.5, last ? badPosition : 0.5, -4}));
        });
    }

    private void assertRefused(Step step, String... message) {
        Map<Integer, String> before = contents();
        assertThatThrownBy(() -> domain.repeat(2, step.compute(_ -> {
                    throw new AssertionError("The step went on.");
                })))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll(message);
        assertThat(contents()).isEqualTo(before);
    }

    private Map<Integer, String> contents() {
        Map<Integer, String> contents = new ConcurrentHashMap<>();
        domain.forEach(sub ->
                contents.put(sub.index(), elements.count(sub) + Arrays.toString(Pieces.doubles(sub, elements, x))));
        return contents;
    }
}
