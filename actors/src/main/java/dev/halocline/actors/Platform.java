package dev.halocline.actors;

import dev.halocline.config.Execution;
import dev.halocline.config.Key;
import dev.halocline.config.Split;
import dev.halocline.config.TransportChoice;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.DeviceSelection;
import dev.halocline.mesh.RefusedException;
import dev.halocline.mesh.plan.Decomposition;
import dev.halocline.metrics.Meters;
import dev.halocline.metrics.Setup;
import dev.halocline.transport.Transport;
import dev.halocline.transport.mock.MockTransport;
import java.util.List;
import java.util.stream.IntStream;

/** What a domain's settings come to on this machine: a split, and an open device, meters and transport. */
record Platform(
        Execution execution, Setup setup, List<Integer> subdomains, Device device, Meters meters, Transport transport) {
    /** An actor with its plan and its links, at the peak while they are built. */
    private static final long HEAP_BYTES_PER_SUBDOMAIN = 12_000;

    static Platform open(DomainRequest request) {
        Execution execution = Execution.from(request.settings());
        Decomposition decomposition = Split.of(request.settings(), request.grid(), 1);
        List<Integer> subdomains =
                IntStream.range(0, decomposition.count()).boxed().toList();
        requireHeapFor(subdomains.size());
        if (execution.transport() != TransportChoice.AUTO && execution.transport() != TransportChoice.MOCK) {
            throw new RefusedException("%s needs MPI, which this version does not use. Use --transport mock."
                    .formatted(request.settings().describe(Key.TRANSPORT)));
        }
        DeviceSelection selection = DeviceSelection.open(execution.device(), request.supported(), 0);
        Device device = selection.device();
        Setup setup = new Setup(
                decomposition,
                1,
                execution.threads().orElse(Math.min(Runtime.getRuntime().availableProcessors(), subdomains.size())),
                new Setup.Choice(device.isGpu() ? "cuda" : "cpu", selection.reason()),
                device.name(),
                new Setup.Choice("mock", execution.transport() == TransportChoice.AUTO ? "one process" : "asked for"),
                execution
                        .localCopy()
                        .orElse(!request.rehearses() && execution.mock().isPlain()));
        Meters meters = new Meters(request.registry(), 0, device.allocations());
        meters.describe(setup);
        return new Platform(
                execution, setup, subdomains, device, meters, new MockTransport(device, execution.mock(), meters));
    }

    private static void requireHeapFor(int subdomains) {
        long needed = subdomains * HEAP_BYTES_PER_SUBDOMAIN;
        long heap = Runtime.getRuntime().maxMemory();
        if (needed > heap) {
            throw new RefusedException(
                    "%d subdomains need about %d bytes of Java heap, and it has %d. Use fewer --subdomains, or a larger -Xmx (in HALOCLINE_JAVA_OPTS)."
                            .formatted(subdomains, needed, heap));
        }
    }

    /** Frees everything, or, if some thread may still be using the memory, all but that. */
    void close(boolean threadsEnded) {
        meters.close();
        if (threadsEnded) {
            transport.close();
            device.close();
        }
    }
}
