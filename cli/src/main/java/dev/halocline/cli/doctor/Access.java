package dev.halocline.cli.doctor;

import dev.halocline.config.TransportChoice;
import dev.halocline.gpu.MemoryKind;
import dev.halocline.gpu.cuda.ContextCase;
import dev.halocline.transport.probe.Experiment;
import dev.halocline.transport.probe.Finding;
import dev.halocline.transport.probe.Place;
import dev.halocline.transport.probe.Prober;
import dev.halocline.transport.probe.Proof;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The rows on what MPI can do with each kind of memory, and under which CUDA contexts. */
final class Access {
    private static final List<Integer> SIZES = List.of(8, 8 * Experiment.MIB, 16 * Experiment.MIB);
    static final String HOST_REMEDY =
            "This MPI fails without any GPU memory. Check the OMPI_MCA_ and UCX_ variables, and try OMPI_MCA_pml=ob1.";

    private final Gpus gpus;
    private final Checklist list;
    private final Function<List<Experiment>, List<Finding>> probe;
    private final Optional<String> noMpi;

    private Access(Gpus gpus, Checklist list, Function<List<Experiment>, List<Finding>> probe, Optional<String> noMpi) {
        this.gpus = gpus;
        this.list = list;
        this.probe = probe;
        this.noMpi = noMpi;
    }

    static void examine(Gpus gpus, Checklist list, Prober prober, Place place, Proof proof) {
        new Access(gpus, list, experiments -> prober.each(place, experiments), Optional.empty()).addAll(proof.holds());
    }

    static void skip(Gpus gpus, Checklist list, String why) {
        new Access(gpus, list, _ -> List.of(), Optional.of(why)).addAll(false);
    }

    /** @param readable whether MPI reads device memory in the plain case, and so is CUDA-aware at all */
    private void addAll(boolean readable) {
        for (MemoryKind memory : MemoryKind.values()) {
            addTransfers(memory, readable);
        }
        Optional<String> lack = gpus.lack().or(() -> noMpi);
        add(
                "derived datatypes on device memory",
                lack,
                new Experiment.Datatype(MemoryKind.DEVICE),
                readable ? "Pack such messages yourself, as Halocline's exchange does." : Proof.CUDA_REMEDY);
        for (ContextCase arrangement : ContextCase.values()) {
            boolean tooFew =
                    arrangement == ContextCase.DIFFERENT_GPUS && gpus.cards().size() == 1;
            add(
                    "context: " + arrangement.title(),
                    lack.or(() -> Optional.of("there is only one GPU").filter(_ -> tooFew)),
                    new Experiment.Context(arrangement),
                    readable ? remedy(arrangement) : Proof.CUDA_REMEDY);
        }
    }

    private static String remedy(ContextCase arrangement) {
        return switch (arrangement) {
            case DIFFERENT_GPUS ->
                "Turn off copies between GPUs: take cuda_ipc out of UCX_TLS, or set OMPI_MCA_btl_smcuda_use_cuda_ipc=0.";
            case RESET_CURRENT, RESET_RETAINED, RESET_OTHER_THREAD ->
                "In your own code, do not call cudaDeviceReset before MPI_Finalize. Halocline never does.";
            default ->
                "In your own code, allocate in the primary context and make it current on each thread that calls MPI, as Halocline does.";
        };
    }

    private void add(String name, Optional<String> lack, Experiment experiment, String remedy) {
        if (lack.isPresent()) {
            list.add(Check.skip(name, lack.get()));
            return;
        }
        Finding finding = probe.apply(List.of(experiment)).getFirst();
        list.add(finding.passed() ? Check.pass(name, "the bytes arrived") : Check.unmet(name, finding, remedy));
    }

    private void addTransfers(MemoryKind memory, boolean readable) {
        // Staged first: it seldom fails, so one pair of processes does all three.
        List<Experiment.Transfer> transfers = Stream.of(TransportChoice.STAGED, TransportChoice.DIRECT)
                .flatMap(path -> SIZES.stream().map(bytes -> new Experiment.Transfer(path, memory, bytes)))
                .toList();
        Optional<String> lack =
                gpus.lack().filter(_ -> memory != MemoryKind.HOST).or(() -> noMpi);
        List<Finding> findings = lack.isPresent() ? List.of() : probe.apply(List.copyOf(transfers));
        String remedy = memory == MemoryKind.HOST || memory == MemoryKind.PINNED
                ? HOST_REMEDY
                : readable
                        ? "Use --transport staged for such memory or sizes, or a later Open MPI and UCX."
                        : Proof.CUDA_REMEDY;
        for (int i = 0; i < SIZES.size(); i++) {
            String name = memory + " memory, " + transfers.get(i).size();
            list.add(
                    lack.isPresent()
                            ? Check.skip(name, lack.get())
                            : compare(name, SIZES.get(i), findings.get(SIZES.size() + i), findings.get(i), remedy));
        }
    }

    private static Check compare(String name, int bytes, Finding direct, Finding staged, String remedy) {
        String detail = "direct %s; staged %s".formatted(figures(bytes, direct), figures(bytes, staged));
        return direct.passed() && staged.passed()
                ? Check.pass(name, detail)
                : Check.fail(
                        name,
                        detail,
                        direct.passed()
                                ? Check.unmet(name, staged, HOST_REMEDY).remedy()
                                : Check.unmet(name, direct, remedy).remedy());
    }

    private static String figures(int bytes, Finding finding) {
        return finding.passed()
                ? String.format(
                        Locale.ROOT, "%,.1f us, %,.1f MB/s", finding.nanos() / 1e3, 1e3 * bytes / finding.nanos())
                : finding.detail();
    }
}
