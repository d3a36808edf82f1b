// The one kernel behind pack, unpack, local copy and mock delivery. Each block copies one tile.
// After a change, run scripts/build-ptx. CudaTable and CopyKernels mirror the layouts and sizes here.

#include "compute.cuh"

constexpr int THREADS = 256;
constexpr int UNITS_PER_THREAD = 4;

struct Region {
  long long offset, rowStride, planeStride;
};

// A box of at most THREADS * UNITS_PER_THREAD units, each of 1, 2, 4, 8 or 16 bytes.
struct alignas(16) Tile {
  Region source, target;
  unsigned short rowUnits, rows, units, unitBytes;
  int route;
  // Ordinals of Arithmetic's enums. A plain copy has the operation -1.
  short operation, scalar;
};
static_assert(sizeof(Tile) == 64, "CudaTable writes 64 bytes for each tile");

// The addresses that a tile's offsets start from. Both are null if its message is not in this launch.
struct Route {
  const char* source;
  char* target;
};

template <int N>
struct Routes {
  Route route[N];
};

// n / d, given 1 / d. For numbers as small as a tile's this is exact, at a tenth of the instructions.
__device__ inline int quotient(int n, float reciprocal) { return (int)((n + 0.5f) * reciprocal); }

struct Store {
  template <typename Unit>
  __device__ void operator()(Unit* target, Unit value) const { *target = value; }
};

template <typename Unit, typename Write = Store>
__device__ inline void copyUnits(const Tile& tile, Route route, Write write = Write()) {
  const float perRow = __fdividef(1.0f, tile.rowUnits);
  const float perPlane = __fdividef(1.0f, tile.rows);
  Unit value[UNITS_PER_THREAD];
  long long to[UNITS_PER_THREAD];

  // All loads are in flight before the first store waits for one.
#pragma unroll
  for (int i = 0; i < UNITS_PER_THREAD; i++) {
    const int unit = threadIdx.x + i * THREADS;
    if (unit < tile.units) {
      const int line = quotient(unit, perRow);
      const int plane = quotient(line, perPlane);
      const int row = line - plane * tile.rows;
      const int inRow = (unit - line * tile.rowUnits) * (int)sizeof(Unit);
      const long long from = tile.source.offset + plane * tile.source.planeStride + row * tile.source.rowStride + inRow;
      to[i] = tile.target.offset + plane * tile.target.planeStride + row * tile.target.rowStride + inRow;
      value[i] = *(const Unit*)(route.source + from);
    }
  }
#pragma unroll
  for (int i = 0; i < UNITS_PER_THREAD; i++) {
    if (threadIdx.x + i * THREADS < tile.units) write((Unit*)(route.target + to[i]), value[i]);
  }
}

template <bool COMPUTES, int N>
__device__ inline void copyTile(const Tile* __restrict__ tiles, const Routes<N>& routes) {
  const Tile tile = tiles[blockIdx.x];
  const Route route = routes.route[tile.route];
  if (route.source == nullptr) return;
  if (COMPUTES && tile.operation >= 0) {
    const Compute compute{tile.operation};
    switch (tile.scalar) {
      case 0: copyUnits<double>(tile, route, compute); break;
      case 1: copyUnits<float>(tile, route, compute); break;
      case 2: copyUnits<long long>(tile, route, compute); break;
      default: copyUnits<int>(tile, route, compute);
    }
    return;
  }
  switch (tile.unitBytes) {
    case 16: copyUnits<uint4>(tile, route); break;
    case 8: copyUnits<unsigned long long>(tile, route); break;
    case 4: copyUnits<unsigned>(tile, route); break;
    case 2: copyUnits<unsigned short>(tile, route); break;
    default: copyUnits<unsigned char>(tile, route);
  }
}

extern "C" __global__ void __launch_bounds__(THREADS) copy_few_routes(const Tile* __restrict__ tiles, const Routes<32> routes) {
  copyTile<false>(tiles, routes);
}

// As many routes as fit CUDA's 4 KiB of parameters.
extern "C" __global__ void __launch_bounds__(THREADS) copy_many_routes(const Tile* __restrict__ tiles, const Routes<255> routes) {
  copyTile<false>(tiles, routes);
}

// An entry of its own, so that plain copies do not pay for its registers.
extern "C" __global__ void __launch_bounds__(THREADS) copy_and_compute(const Tile* __restrict__ tiles, const Routes<255> routes) {
  copyTile<true>(tiles, routes);
}
