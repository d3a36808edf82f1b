package dev.halocline.gpu.cuda;

import static dev.halocline.gpu.cuda.Driver.check;
import static jcuda.driver.CUmem_advise.CU_MEM_ADVISE_SET_ACCESSED_BY;
import static jcuda.driver.CUmem_advise.CU_MEM_ADVISE_SET_PREFERRED_LOCATION;

import dev.halocline.config.MemoryChoice;
import dev.halocline.gpu.Memory;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmemAttach_flags;
import jcuda.driver.JCudaDriver;

/** Managed memory on the current context's GPU, and the advice that its kinds differ in. */
final class ManagedMemory {
    private ManagedMemory() {}

    static long allocate(long bytes) {
        CUdeviceptr pointer = new CUdeviceptr();
        check(
                JCudaDriver.cuMemAllocManaged(pointer, Math.max(1, bytes), CUmemAttach_flags.CU_MEM_ATTACH_GLOBAL),
                "allocating " + bytes + " bytes of managed memory");
        return Address.of(pointer);
    }

    static void advise(Memory memory, MemoryChoice kind) {
        CUdevice host = JCudaDriver.CU_DEVICE_CPU;
        CUdevice gpu = new CUdevice();
        check(JCudaDriver.cuCtxGetDevice(gpu), "advising on managed memory");
        switch (kind) {
            case MANAGED_HOST_PREFERRED -> advise(memory, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, host);
            case MANAGED_DEVICE_PREFERRED -> advise(memory, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, gpu);
            case MANAGED_HOST_PREFERRED_DEVICE_ACCESSED -> {
                advise(memory, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, host);
                advise(memory, CU_MEM_ADVISE_SET_ACCESSED_BY, gpu);
            }
            case MANAGED_DEVICE_PREFERRED_HOST_ACCESSED -> {
                advise(memory, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, gpu);
                advise(memory, CU_MEM_ADVISE_SET_ACCESSED_BY, host);
            }
            default -> {}
        }
    }

    private static void advise(Memory memory, int advice, CUdevice where) {
        check(
                JCudaDriver.cuMemAdvise(Address.pointer(memory.address()), Math.max(1, memory.bytes()), advice, where),
                "advising on managed memory");
    }
}
