package dev.halocline.gpu.cuda;

import static dev.halocline.gpu.cuda.Driver.check;

import dev.halocline.gpu.DeviceException;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.JCudaDriver;

/**
 * One GPU's primary context, with the copy kernels loaded. It is kept until the process ends: making a context takes
 * a good part of a second, and MPI and the user's own CUDA code share this one.
 */
record Gpu(String model, String busId, CUcontext context, CopyKernels kernels) {
    private static final Map<Integer, Gpu> OPENED = new HashMap<>();

    /** The GPU at a rank's place among those that are visible. */
    static synchronized Gpu forLocalRank(int localRank) {
        Driver.start();
        int[] count = {0};
        check(JCudaDriver.cuDeviceGetCount(count), "counting GPUs");
        if (count[0] == 0) {
            throw new DeviceException("the driver shows no GPU");
        }
        return OPENED.computeIfAbsent(localRank % count[0], Gpu::open);
    }

    private static Gpu open(int ordinal) {
        CUdevice device = new CUdevice();
        check(JCudaDriver.cuDeviceGet(device, ordinal), "opening GPU " + ordinal);
        byte[] model = new byte[256];
        check(JCudaDriver.cuDeviceGetName(model, model.length - 1, device), "naming GPU " + ordinal);
        String[] busId = {""};
        check(JCudaDriver.cuDeviceGetPCIBusId(busId, 32, device), "naming GPU " + ordinal);
        CUcontext context = new CUcontext();
        check(JCudaDriver.cuDevicePrimaryCtxRetain(context, device), "opening GPU " + ordinal);
        check(JCudaDriver.cuCtxSetCurrent(context), "opening GPU " + ordinal);
        return new Gpu(
                MemorySegment.ofArray(model).getString(0),
                busId[0],
                context,
                CopyKernels.in(CudaModule.load(CopyKernels.ptx())));
    }
}
