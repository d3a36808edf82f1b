package dev.halocline;

/** Where a domain's fields are, and so which of a program's code can reach them. */
public enum DeviceKind {
    /** Host memory, for loops over a {@link View}. */
    CPU,
    /** An NVIDIA GPU's memory, for a {@link Kernel}. */
    CUDA
}
