package dev.halocline.gpu.cuda;

import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;

/** Converts between plain addresses and JCuda's pointers, which show theirs only to a subclass. */
final class Address extends Pointer {
    private static final CUdeviceptr ZERO = new CUdeviceptr();

    private Address(Pointer pointer) {
        super(pointer);
    }

    static long of(Pointer pointer) {
        Address copy = new Address(pointer);
        return copy.getNativePointer() + copy.getByteOffset();
    }

    /** Host and device share one address space, so this serves for either. */
    static CUdeviceptr pointer(long address) {
        return ZERO.withByteOffset(address);
    }
}
