// One step of the heat equation on a box of cells. After a change, run scripts/build-ptx.

struct Box {
  int x0, y0, z0, x1, y1, z1;
};

// Each thread walks `planes` planes, and keeps the cells below and above it in registers.
extern "C" __global__ void diffuse(const double* __restrict__ u, double* __restrict__ next, Box stored, Box part,
                                   int axes, int planes) {
  const long long row = stored.x1 - stored.x0, plane = row * (stored.y1 - stored.y0);
  const int x = part.x0 + blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= part.x1) return;
  for (int y = part.y0 + blockIdx.y * blockDim.y + threadIdx.y; y < part.y1; y += gridDim.y * blockDim.y) {
    for (int first = part.z0 + blockIdx.z * planes; first < part.z1; first += gridDim.z * planes) {
      long long i = (first - stored.z0) * plane + (y - stored.y0) * row + (x - stored.x0);
      double below = axes > 2 ? u[i - plane] : 0, here = u[i];
      const int count = min(planes, part.z1 - first);
#pragma unroll 4
      for (int k = 0; k < count; k++, i += plane) {
        const double above = axes > 2 ? u[i + plane] : 0;
        double sum = u[i - 1] + u[i + 1];
        if (axes > 1) sum = sum + u[i - row] + u[i + row];
        if (axes > 2) sum = sum + below + above;
        next[i] = here + 0.1 * (sum - 2 * axes * here);
        below = here;
        here = above;
      }
    }
  }
}
