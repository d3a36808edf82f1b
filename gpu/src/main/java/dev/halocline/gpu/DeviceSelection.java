package dev.halocline.gpu;

import dev.halocline.config.DeviceChoice;
import dev.halocline.gpu.cpu.CpuDevice;
import dev.halocline.gpu.cuda.CudaDevice;
import dev.halocline.mesh.RefusedException;

/** An open device, and why it is this one. */
public record DeviceSelection(Device device, String reason) {
    /**
     * Opens the device that the user asked for, or the best one that the program has code for.
     *
     * @param supported the one device that the program has code for, or {@code AUTO} for both
     * @param localRank this process's number among those of its job on this host
     */
    public static DeviceSelection open(DeviceChoice asked, DeviceChoice supported, int localRank) {
        if (asked != DeviceChoice.AUTO && supported != DeviceChoice.AUTO && asked != supported) {
            throw new RefusedException(
                    "--device %s was asked for, but this program has code for %s only. Use --device %s."
                            .formatted(asked, supported, supported));
        }
        String reason = asked == DeviceChoice.AUTO ? "the program has code for no other" : "asked for";
        return switch (asked == DeviceChoice.AUTO ? supported : asked) {
            case CPU -> new DeviceSelection(new CpuDevice(), reason);
            case CUDA -> {
                try {
                    yield new DeviceSelection(CudaDevice.open(localRank), reason);
                } catch (DeviceException e) {
                    String advice = supported == DeviceChoice.CUDA
                            ? "This program needs a GPU, but %s. Run it on a host with an NVIDIA GPU and a CUDA 12 driver or later."
                            : "--device cuda needs a GPU, but %s. Use --device cpu, or a host with an NVIDIA GPU and a CUDA 12 driver or later.";
                    throw new RefusedException(advice.formatted(e.getMessage()), e);
                }
            }
            case AUTO -> {
                try {
                    yield new DeviceSelection(CudaDevice.open(localRank), "a GPU is present");
                } catch (DeviceException e) {
                    yield new DeviceSelection(new CpuDevice(), "no usable GPU: " + e.getMessage());
                }
            }
        };
    }

    /** The setting that would ask for this device. */
    public DeviceChoice kind() {
        return device.isGpu() ? DeviceChoice.CUDA : DeviceChoice.CPU;
    }
}
