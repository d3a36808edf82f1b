package dev.halocline.testing;

import dev.halocline.Domain;
import dev.halocline.gpu.testing.TestGpu;
import dev.halocline.mesh.Grid;

/** The four ways in which a halo travels inside one process. */
public enum Mode {
    CPU_LOCAL_COPY("cpu", true),
    CPU_BUFFERED("cpu", false),
    CUDA_LOCAL_COPY("cuda", true),
    CUDA_BUFFERED("cuda", false);

    private final String device;
    private final boolean localCopy;

    Mode(String device, boolean localCopy) {
        this.device = device;
        this.localCopy = localCopy;
    }

    public boolean isGpu() {
        return device.equals("cuda");
    }

    public boolean copiesLocally() {
        return localCopy;
    }

    /** Skips the test if this mode needs a GPU and there is none. */
    public void requireDevice() {
        TestGpu.requireFor(device);
    }

    /** Sets the builder to this mode, after {@link #requireDevice}. */
    public Domain.Builder apply(Domain.Builder builder) {
        requireDevice();
        return builder.set("device", device)
                .set("local-copy", localCopy ? "on" : "off")
                .set("timeout", "20s");
    }

    public Domain.Builder domain(Grid grid) {
        return apply(Domain.of(grid));
    }
}
