package dev.halocline.mesh.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.mesh.plan.SubdomainPlan.Link;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PlannerPropertiesTest {
    @Provide
    Arbitrary<Scenario> scenarios() {
        return Scenario.any();
    }

    @Property(seed = "1", tries = 400)
    void tablesFillEachGhostOnceFromItsOwnerAndTouchNothingElse(@ForAll("scenarios") Scenario scenario) {
        List<SubdomainPlan> plans = scenario.plans();
        int count = scenario.fields().size();
        List<List<byte[]>> fields = IntStream.range(0, plans.size())
                .mapToObj(own -> IntStream.range(0, count)
                        .mapToObj(f -> scenario.cells(own, f, false))
                        .toList())
                .toList();
        List<byte[]> sent = new ArrayList<>();
        for (SubdomainPlan plan : plans) {
            byte[] buffer = new byte[(int) plan.sendBufferBytes()];
            run(plan.pack(), fields.get(sent.size()), List.of(buffer));
            sent.add(buffer);
        }

        for (int own = 0; own < plans.size(); own++) {
            SubdomainPlan plan = plans.get(own);
            byte[] received = new byte[(int) plan.receiveBufferBytes()];
            for (Link link : plan.links()) {
                Link back = linkTo(own, plans.get(link.neighbour()));
                System.arraycopy(
                        sent.get(link.neighbour()), (int) back.sendOffset(), received, (int) link.receiveOffset(), (int)
                                back.sendBytes());
            }
            run(plan.unpack(), fields.get(own), List.of(received));
            run(
                    plan.localCopy(),
                    fields.get(own),
                    plan.localNeighbours().stream()
                            .flatMap(other -> fields.get(other).stream())
                            .toList());
            for (int f = 0; f < count; f++) {
                assertThat(Arrays.mismatch(fields.get(own).get(f), scenario.cells(own, f, true)))
                        .as("the first wrong byte of field %d in subdomain %d", f, own)
                        .isEqualTo(-1);
            }
        }
    }

    @Property(seed = "2", tries = 300)
    void neighboursKnowEachOtherAndAgreeOnTheSizes(@ForAll("scenarios") Scenario scenario) {
        List<SubdomainPlan> plans = scenario.plans();
        for (int own = 0; own < plans.size(); own++) {
            SubdomainPlan plan = plans.get(own);
            assertThat(plan.links().stream().map(Link::neighbour)).isSorted().doesNotHaveDuplicates();
            assertThat(plan.localNeighbours()).isSorted().doesNotHaveDuplicates();
            for (Link link : plan.links()) {
                assertThat(link.sendBytes())
                        .isEqualTo(linkTo(own, plans.get(link.neighbour())).receiveBytes());
                assertThat(link.sendBytes() + link.receiveBytes()).isPositive();
            }
            for (int neighbour : plan.localNeighbours()) {
                assertThat(plans.get(neighbour).localNeighbours()).contains(own);
            }
        }
    }

    @Property(seed = "3", tries = 300)
    void eachCopyLiesAlignedInItsOwnMessageAndMessagesHaveNoPadding(@ForAll("scenarios") Scenario scenario) {
        for (SubdomainPlan plan : scenario.plans()) {
            long[] unaccounted = plan.links().stream()
                    .mapToLong(link -> link.sendBytes() + link.receiveBytes())
                    .toArray();
            for (BoxCopy copy : plan.pack().copies()) {
                Link link = plan.links().get(copy.message());
                assertInside(
                        copy,
                        copy.target(),
                        link.sendOffset(),
                        link.sendBytes(),
                        scenario.fields().get(copy.source().slot()));
                unaccounted[copy.message()] -= copy.bytes();
            }
            for (BoxCopy copy : plan.unpack().copies()) {
                Link link = plan.links().get(copy.message());
                assertInside(
                        copy,
                        copy.source(),
                        link.receiveOffset(),
                        link.receiveBytes(),
                        scenario.fields().get(copy.target().slot()));
                unaccounted[copy.message()] -= copy.bytes();
            }
            assertThat(unaccounted).isEqualTo(new long[unaccounted.length]);
            assertThat(plan.localCopy().copies())
                    .allMatch(copy -> copy.message()
                            == copy.source().slot() / scenario.fields().size() - 1);
        }
    }

    private static void assertInside(BoxCopy copy, Region packed, long offset, long bytes, FieldShape field) {
        assertThat(offset % 16).isZero();
        assertThat(packed.offset()).isBetween(offset, offset + bytes - copy.bytes());
        assertThat(packed.offset() % Math.min(16, field.elementBytes() & -field.elementBytes()))
                .isZero();
    }

    private static Link linkTo(int subdomain, SubdomainPlan from) {
        return from.links().stream()
                .filter(link -> link.neighbour() == subdomain)
                .findFirst()
                .orElseThrow();
    }

    /** Runs a table in which every byte must come from a filled place and go to an empty one. */
    private static void run(CopyTable table, List<byte[]> fields, List<byte[]> otherSlots) {
        List<byte[]> slots = new ArrayList<>(fields);
        slots.addAll(otherSlots);
        for (BoxCopy copy : table.copies()) {
            byte[] source = slots.get(copy.source().slot());
            byte[] target = slots.get(copy.target().slot());
            for (long i = 0; i < copy.bytes(); i++) {
                int from = at(copy, copy.source(), i);
                int to = at(copy, copy.target(), i);
                if (source[from] == 0 || target[to] != 0) {
                    throw new AssertionError(copy + " reads a ghost, or writes a place that holds something");
                }
                target[to] = source[from];
            }
        }
    }

    private static int at(BoxCopy copy, Region side, long i) {
        long line = i / copy.rowBytes();
        return (int) (side.offset()
                + i % copy.rowBytes()
                + line % copy.rows() * side.rowStride()
                + line / copy.rows() * side.planeStride());
    }
}
