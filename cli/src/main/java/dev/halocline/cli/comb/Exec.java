package dev.halocline.cli.comb;

import java.util.Locale;
import java.util.Optional;

/** Comb's ways to run a loop over the mesh, or to pack. */
enum Exec {
    SEQ,
    OMP,
    CUDA,
    CUDA_GRAPH,
    MPI_TYPE,
    HIP,
    RAJA_SEQ,
    RAJA_OMP,
    RAJA_CUDA,
    RAJA_HIP;

    boolean onGpu() {
        return this == CUDA || this == CUDA_GRAPH;
    }

    /** Why Halocline has nothing like it, if that is so. */
    Optional<String> absence() {
        return switch (this) {
            case SEQ, OMP, CUDA, CUDA_GRAPH, MPI_TYPE -> Optional.empty();
            case HIP -> Optional.of("Halocline has no HIP device");
            default -> Optional.of("Halocline does not use RAJA");
        };
    }

    /** Its name in a heading. */
    String title() {
        return this == CUDA_GRAPH ? "cudaGraph" : toString();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
