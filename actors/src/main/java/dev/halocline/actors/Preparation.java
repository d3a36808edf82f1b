package dev.halocline.actors;

import dev.halocline.config.Packing;
import dev.halocline.config.TransportChoice;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.PreparedTable;
import dev.halocline.gpu.TableSeries;
import dev.halocline.mesh.plan.CopyTable;
import dev.halocline.mesh.plan.Planner;
import dev.halocline.mesh.plan.SubdomainPlan;
import dev.halocline.transport.Port;
import dev.halocline.transport.Ranks;
import dev.halocline.transport.SelectedTransport;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Makes new declarations real: plans them, checks that they fit, has the actors allocate, and opens the channels. */
final class Preparation {
    /** The transport is chosen before any list is known, for one message of this size from each subdomain. */
    private static final long ASSUMED_LIST_BYTES = 256 << 10;

    private final Resources resources;
    private final Actors actors;
    private final Ranks ranks;
    private final Ranks hostMates;
    private final boolean localCopy;
    private final SelectedTransport transport;
    private final double overallocation;
    private int declarationsDone;
    private int storageDone;
    private int exchangesDone;

    Preparation(Resources resources, Actors actors, Platform platform) {
        this.resources = resources;
        this.actors = actors;
        ranks = platform.ranks();
        hostMates = platform.hostMates();
        localCopy = platform.setup().localCopy();
        transport = platform.transport();
        overallocation = platform.execution().overallocation();
    }

    boolean isBehind() {
        return resources.declarations().count() > declarationsDone;
    }

    boolean hasAllocated(DeclaredStorage storage) {
        return storage.index() < storageDone;
    }

    /** Does nothing if nothing is new. */
    void catchUp() {
        if (!isBehind()) {
            return;
        }
        List<DeclaredStorage> storage =
                after(storageDone, resources.declarations().storage());
        List<DeclaredExchange> exchanges =
                after(exchangesDone, resources.declarations().exchanges());
        resources.device().attachThread();
        ranks.requireSame(resources.declarations().facts(), "comparing fields and exchanges");
        List<List<SubdomainPlan>> plans = ranks.together("planning", () -> planWithinMemory(storage, exchanges));

        List<Walls> walls = ranks.together(
                "planning the boundaries",
                () -> exchanges.stream().map(each -> new Walls(each, resources)).toList());
        List<List<Assignment>> assignments = IntStream.range(0, exchanges.size())
                .mapToObj(
                        i -> assign(exchanges.get(i), plans.get(i), walls.get(i).prepare()))
                .toList();
        AtomicReferenceArray<List<SubdomainExchange>> joined =
                new AtomicReferenceArray<>(resources.subdomains().size());
        actors.tellAll(port -> new SubdomainActor.Extend(
                storage,
                assignments.stream().map(each -> each.get(port)).toList(),
                theirs -> joined.set(port, theirs)));
        for (int i = 0; i < exchanges.size(); i++) {
            List<Port> ports = new ArrayList<>();
            for (Assignment assignment : assignments.get(i)) {
                ports.add(port(assignment, joined.get(assignment.port()).get(i)));
            }
            ranks.await("allocating");
            actors.openChannel(ports);
        }
        declarationsDone = resources.declarations().count();
        storageDone += storage.size();
        exchangesDone += exchanges.size();
    }

    private static <T> List<T> after(int done, List<T> all) {
        return all.subList(done, all.size());
    }

    private List<List<SubdomainPlan>> planWithinMemory(
            List<DeclaredStorage> storage, List<DeclaredExchange> exchanges) {
        MemoryCheck memory = new MemoryCheck(resources, hostMates);
        double fieldBytes = resources.subdomains().stream()
                .map(resources.decomposition()::box)
                .flatMapToDouble(box -> storage.stream().mapToDouble(each -> (double) each.bytesToAllocate(box)))
                .sum();
        // The fields first: the plan of ones that are absurdly large would overflow.
        memory.require("The fields", fieldBytes, 0, 0);
        List<List<SubdomainPlan>> plans = exchanges.stream().map(this::plan).toList();
        if (!plans.isEmpty()) {
            transport.settle(
                    ranks,
                    IntStream.range(0, plans.size())
                            .boxed()
                            .flatMap(i -> plans.get(i).stream()
                                    .map(plan -> exchanges.get(i).list().isPresent()
                                            ? List.of(ASSUMED_LIST_BYTES)
                                            : plan.links().stream()
                                                    .map(SubdomainPlan.Link::sendBytes)
                                                    .toList()))
                            .toList());
        }
        boolean staged = transport.selection().transport() == TransportChoice.STAGED;
        double messageBytes = IntStream.range(0, plans.size())
                .filter(i -> !isInPlace(exchanges.get(i)))
                .mapToObj(plans::get)
                .flatMap(List::stream)
                .mapToDouble(plan -> (double) (plan.sendBufferBytes() + plan.receiveBufferBytes()))
                .sum();
        memory.require("The fields and buffers", fieldBytes, messageBytes * overallocation, staged ? messageBytes : 0);
        return plans;
    }

    private List<SubdomainPlan> plan(DeclaredExchange exchange) {
        if (exchange.list().isPresent()) {
            return resources.subdomains().stream().map(Shipment::idlePlan).toList();
        }
        Planner planner = new Planner(resources.decomposition(), exchange.shapes(), exchange.stencil());
        return resources.subdomains().stream()
                .map(subdomain -> exchange.reverse()
                        .map(combine -> planner.planReverse(subdomain, Numerics.operationOf(combine)))
                        .orElseGet(
                                () -> planner.plan(subdomain, neighbour -> localCopy && resources.isHere(neighbour))))
                .toList();
    }

    /** A reverse exchange combines what arrives with the cells, which MPI cannot do on the way. */
    private boolean isInPlace(DeclaredExchange exchange) {
        return resources.handling().packing() == Packing.DATATYPES
                && exchange.list().isEmpty()
                && exchange.reverse().isEmpty();
    }

    private long capacity(long bytes) {
        return GrowingMemory.withRoom(bytes, overallocation);
    }

    private List<Assignment> assign(
            DeclaredExchange exchange, List<SubdomainPlan> plans, List<List<Walls.Pass>> walls) {
        Device device = resources.device();
        IdentityHashMap<CopyTable, PreparedTable> tables = new IdentityHashMap<>();
        boolean inPlace = isInPlace(exchange);
        Function<CopyTable, PreparedTable> asAsked =
                table -> TableSeries.prepare(device, table, resources.handling().packing());
        Function<CopyTable, PreparedTable> packing =
                inPlace ? table -> device.prepare(new CopyTable(List.of(), table.scattered())) : asAsked;
        // Combining goes in rounds, whose order must not depend on a setting.
        Function<CopyTable, PreparedTable> unpacking = exchange.reverse().isPresent() ? device::prepare : packing;
        List<Assignment> assignments = new ArrayList<>();
        for (SubdomainPlan plan : plans) {
            int port = assignments.size();
            int subdomain = resources.subdomains().get(port);
            Optional<Shipment> shipment = exchange.list().map(list -> list.shipment(subdomain));
            assignments.add(new Assignment(
                    exchange,
                    subdomain,
                    port,
                    plan,
                    inPlace,
                    inPlace ? 0 : capacity(plan.sendBufferBytes()),
                    inPlace ? 0 : capacity(plan.receiveBufferBytes()),
                    shipment.map(Shipment::pack).orElseGet(() -> tables.computeIfAbsent(plan.pack(), packing)),
                    shipment.map(Shipment::unpack).orElseGet(() -> tables.computeIfAbsent(plan.unpack(), unpacking)),
                    tables.computeIfAbsent(plan.localCopy(), asAsked),
                    walls.get(port)));
        }
        return assignments;
    }

    private Port port(Assignment assignment, SubdomainExchange joined) {
        if (assignment.exchange().list().isPresent()) {
            return assignment
                    .exchange()
                    .list()
                    .get()
                    .shipment(assignment.subdomain())
                    .join(joined);
        }
        return assignment.plan().links().isEmpty()
                ? new Port(assignment.subdomain(), List.of())
                : joined.buffered().port(assignment, resources.placement());
    }
}
