// Kernels for the tests of the CUDA device. After a change, run scripts/build-ptx.

__device__ long long nanos() {
    long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

struct Triple {
    int a, b, c;
};

// Parameters of every size, in an order that needs padding.
extern "C" __global__ void echo(signed char b, double* out, short s, double d, int i, Triple t, long long l, float f) {
    const double values[] = {(double)b, (double)s, d, (double)i, (double)t.a, (double)t.b, (double)t.c, (double)l, f};
    for (int k = 0; k < 9; k++) out[k] = values[k];
}

extern "C" __global__ void shape(int* out) {
    if (threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y + blockIdx.z > 0) return;
    const unsigned values[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z};
    for (int k = 0; k < 6; k++) out[k] = values[k];
}

// Writes once the host has opened the gate, or else after the delay, so that no failure can hang the GPU.
extern "C" __global__ void write_late(int* out, int value, const volatile int* gate, long long delayNanos) {
    const long long start = nanos();
    while (*gate == 0 && nanos() - start < delayNanos) {}
    *out = value;
}
