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
  short route;
  // A twin is a second box of the same shape and strides, at the other end of the same rows. Without one this is -1.
  short twinRoute;
  // Ordinals of Arithmetic's enums. A plain copy has the operation -1.
  short operation, scalar;
  long long twinSourceOffset, twinTargetOffset;
};
static_assert(sizeof(Tile) == 80, "CudaTable writes 80 bytes for each tile");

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

// Neighbouring threads take the two ends of one row. Each has one unit in flight: with more, the cache drops a line
// between the load that fetched it and the store that needs it.
template <typename Unit>
__device__ inline void copyTwins(const Tile& tile, Route route, Route twin) {
  const int width = 2 * tile.rowUnits;
  const float perRow = __fdividef(1.0f, width);
  const float perPlane = __fdividef(1.0f, tile.rows);
#pragma unroll 1
  for (int unit = threadIdx.x; unit < 2 * tile.units; unit += THREADS) {
    const int line = quotient(unit, perRow);
    const int plane = quotient(line, perPlane);
    const int row = line - plane * tile.rows;
    const int column = unit - line * width;
    const bool isTwin = column >= tile.rowUnits;
    if ((isTwin ? twin.source : route.source) == nullptr) continue;
    const int inRow = (isTwin ? column - tile.rowUnits : column) * (int)sizeof(Unit);
    const char* from = isTwin ? twin.source + tile.twinSourceOffset : route.source + tile.source.offset;
    char* to = isTwin ? twin.target + tile.twinTargetOffset : route.target + tile.target.offset;
    *(Unit*)(to + plane * tile.target.planeStride + row * tile.target.rowStride + inRow) =
        *(const Unit*)(from + plane * tile.source.planeStride + row * tile.source.rowStride + inRow);
  }
}

template <typename Unit, int N>
__device__ inline void copyPlain(const Tile& tile, Route route, const Routes<N>& routes) {
  if (tile.twinRoute >= 0) {
    copyTwins<Unit>(tile, route, routes.route[tile.twinRoute]);
  } else {
    copyUnits<Unit>(tile, route);
  }
}

template <bool COMPUTES, int N>
__device__ inline void copyTile(const Tile* __restrict__ tiles, const Routes<N>& routes) {
  const Tile tile = tiles[blockIdx.x];
  const Route route = routes.route[tile.route];
  if (route.source == nullptr && tile.twinRoute < 0) return;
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
    case 16: copyPlain<uint4>(tile, route, routes); break;
    case 8: copyPlain<unsigned long long>(tile, route, routes); break;
    case 4: copyPlain<unsigned>(tile, route, routes); break;
    case 2: copyPlain<unsigned short>(tile, route, routes); break;
    default: copyPlain<unsigned char>(tile, route, routes);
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
