package dev.halocline.lists;

import static dev.halocline.ElementType.FLOAT64;
import static dev.halocline.ElementType.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.Domain;
import dev.halocline.ElementArray;
import dev.halocline.Elements;
import dev.halocline.IndexHalo;
import dev.halocline.Particles;
import dev.halocline.Subdomain;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Grid;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Seeded particles that all start on one subdomain, and are checked by trying every image of each. Coordinates are
 * multiples of a quarter, so that nothing is rounded and many lie exactly on an edge.
 */
final class RandomParticles {
    private static final double CELL = 1.5;
    private static final int COUNT = 60;
    private static final int MOST_IMAGES = 10;

    private final Grid grid;
    private final int axes;
    private final double[] low;
    private final double[] high;
    private final double[] positions;

    private RandomParticles(Grid grid, SplittableRandom random) {
        this.grid = grid;
        axes = grid.axes();
        low = random.ints(axes, -20, 20).mapToDouble(quarters -> quarters / 4.0).toArray();
        high = IntStream.range(0, axes)
                .mapToDouble(axis -> low[axis] + CELL * grid.size().on(Axis.ALL.get(axis)))
                .toArray();
        positions = random.ints((long) COUNT * axes, -100, 100)
                .mapToDouble(quarters -> quarters / 4.0)
                .toArray();
    }

    static void check(Function<Grid, Domain.Builder> builder, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int[] cells = random.ints(1 + seed % 3, 3, 8).toArray();
        Grid grid = Grid.of(cells)
                .periodic(Axis.ALL.stream()
                        .limit(cells.length)
                        .filter(_ -> random.nextInt(4) > 0)
                        .toArray(Axis[]::new));
        int[] parts = random.ints(cells.length, 1, 4).toArray();
        parts[0] = 3;
        try (Domain domain = builder.apply(grid).divide(parts).open()) {
            RandomParticles particles = new RandomParticles(grid, random);
            particles.check(domain, List.of(0.25, 1.0, 2.5, 6.0).get(random.nextInt(4)));
        }
    }

    private void check(Domain domain, double cutoff) {
        Elements elements = domain.elements("particles");
        ElementArray id = elements.array("id", INT32, 1);
        ElementArray x = elements.array("x", FLOAT64, axes);
        Particles box = elements.particles(x, low, high);
        IndexHalo halo = box.halo(cutoff);
        domain.forEach(sub -> {
            if (sub.index() == 1) {
                elements.resize(sub, COUNT);
                sub.write(id, MemorySegment.ofArray(IntStream.range(0, COUNT).toArray()));
                sub.write(x, MemorySegment.ofArray(positions));
            }
        });
        domain.repeat(
                2,
                domain.step()
                        .exchange(box.migration())
                        .rebuild(halo)
                        .exchange(halo.gather(id, x))
                        .compute(sub -> {
                            int[] ids = Pieces.ints(sub, elements, id);
                            double[] places = Pieces.doubles(sub, elements, x);
                            List<List<Double>> found = IntStream.range(0, ids.length)
                                    .mapToObj(i -> DoubleStream.concat(
                                                    DoubleStream.of(ids[i]),
                                                    Arrays.stream(places, i * axes, (i + 1) * axes))
                                            .boxed()
                                            .toList())
                                    .toList();
                            assertThat(found.subList(0, elements.count(sub)))
                                    .containsExactlyInAnyOrderElementsOf(near(sub, 0));
                            assertThat(found).containsExactlyInAnyOrderElementsOf(near(sub, cutoff));
                            assertThat(box.low(sub, Axis.X))
                                    .isEqualTo(low[0] + CELL * sub.box().x0());
                            assertThat(box.high(sub, Axis.X))
                                    .isEqualTo(low[0] + CELL * sub.box().x1());
                        }));
    }

    /** The id and the coordinates of every image within a distance of a subdomain. */
    private List<List<Double>> near(Subdomain sub, double distance) {
        List<List<Double>> all = new ArrayList<>();
        for (int particle = 0; particle < COUNT; particle++) {
            List<List<Double>> images = List.of(List.of((double) particle));
            for (int axis = 0; axis < axes; axis++) {
                List<Double> places = near(sub.box(), axis, positions[particle * axes + axis], distance);
                images = images.stream()
                        .flatMap(image -> places.stream()
                                .map(place -> Stream.concat(image.stream(), Stream.of(place))
                                        .toList()))
                        .toList();
            }
            all.addAll(images);
        }
        return all;
    }

    private List<Double> near(Box cells, int axis, double place, double distance) {
        double from =
                low[axis] + CELL * List.of(cells.x0(), cells.y0(), cells.z0()).get(axis);
        double to =
                low[axis] + CELL * List.of(cells.x1(), cells.y1(), cells.z1()).get(axis);
        if (!grid.isPeriodic(Axis.ALL.get(axis))) {
            boolean near =
                    (from == low[axis] || place >= from - distance) && (to == high[axis] || place < to + distance);
            return near ? List.of(place) : List.of();
        }
        return IntStream.rangeClosed(-MOST_IMAGES, MOST_IMAGES)
                .mapToObj(image -> place + image * (high[axis] - low[axis]))
                .filter(image -> image >= from - distance && image < to + distance)
                .toList();
    }
}
