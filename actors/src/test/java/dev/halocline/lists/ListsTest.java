package dev.halocline.lists;

import static dev.halocline.ElementType.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.halocline.Domain;
import dev.halocline.ElementArray;
import dev.halocline.Elements;
import dev.halocline.gpu.testing.TestGpu;
import dev.halocline.mesh.Grid;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists in one process, on the mock transport. */
@ParameterizedClass
@ValueSource(strings = {"cpu", "cuda"})
class ListsTest {
    private static final Grid LINE = Grid.of(64);

    private final String device;

    ListsTest(String device) {
        this.device = device;
    }

    @BeforeEach
    void requireDevice() {
        TestGpu.requireFor(device);
    }

    private Domain.Builder builder(Grid grid) {
        return Domain.of(grid).set("device", device).set("timeout", "20s");
    }

    @ParameterizedTest
    @CsvSource({"1, 1,", "2, 2,", "5, 3, reorder", "8, 1, reorder", "27, 2,"})
    void exchangesDoWhatTheModelDoes(int subdomains, String threads, @Nullable String fault) {
        Domain.Builder builder = builder(LINE).subdomains(subdomains).set("threads", threads);
        try (Domain domain = (fault == null ? builder : builder.set("inject", fault)).open()) {
            for (int seed = 0; seed < 6; seed++) {
                RandomLists.check(domain, 100L * subdomains + seed, seed == 0 ? 5000 / subdomains : 30);
            }
        }
    }

    @Test
    void graphsOfOldListsAreNotReplayed() {
        assumeTrue(device.equals("cuda"), "only a GPU has graphs");
        try (Domain domain =
                builder(LINE).subdomains(3).set("cuda-graphs", "on").open()) {
            for (int seed = 0; seed < 8; seed++) {
                RandomLists.check(domain, seed, 300);
            }
        }
    }

    @Test
    void aSlowLinkChangesNothing() {
        try (Domain domain =
                builder(LINE).subdomains(4).set("link-latency", "100us").open()) {
            RandomLists.check(domain, 1, 30);
        }
    }

    /** Long enough that each block of a GPU's kernels goes round its loops several times. */
    @Test
    void aMillionElementsKeepTheirOrder() {
        int count = 1_200_000;
        try (Domain domain = builder(LINE).subdomains(2).open()) {
            Elements elements = domain.elements("many");
            ElementArray destination = elements.array("destination", INT32, 1);
            ElementArray id = elements.array("id", INT32, 1);
            domain.forEach(sub -> {
                if (sub.index() == 0) {
                    elements.resize(sub, count);
                    sub.write(
                            id, MemorySegment.ofArray(IntStream.range(0, count).toArray()));
                    sub.write(
                            destination,
                            MemorySegment.ofArray(IntStream.range(0, count)
                                    .map(i -> i % 11 == 3 ? 0 : 1)
                                    .toArray()));
                }
            });
            domain.run(elements.migration(destination));
            domain.forEach(sub -> {
                int[] ids = Pieces.ints(sub, elements, id);
                if (sub.index() == 0) {
                    Arrays.sort(ids);
                }
                assertThat(Arrays.mismatch(
                                ids,
                                IntStream.range(0, count)
                                        .filter(i -> (i % 11 == 3) == (sub.index() == 0))
                                        .toArray()))
                        .isEqualTo(-1);
            });
        }
    }

    @Test
    void particlesAndTheirImagesAreWhereASearchFindsThem() {
        LongStream.range(0, 18).forEach(seed -> RandomParticles.check(this::builder, seed));
    }

    @Test
    void badElementsAreRefusedBeforeAnythingMoves() {
        BadElements.areRefusedBeforeAnythingMoves(this::builder);
    }

    @Test
    void listsThatVaryByFivePercentAllocateNothing() {
        Buffers.check(builder(LINE), Buffers::listsThatVaryByFivePercentAllocateNothing);
    }

    @Test
    void buffersGrowByTheFactorAndCanBeReservedAndShrunk() {
        Buffers.check(builder(LINE), Buffers::buffersGrowByTheFactorAndCanBeReservedAndShrunk);
    }

    @Test
    void aOneOffCallAllocatesAndKeepsNothing() {
        Buffers.check(builder(LINE), Buffers::aOneOffCallAllocatesAndKeepsNothing);
    }
}
