// Writes and checks the values of `halocline run` on a GPU. Values.java says what each cell holds.
// After a change, run scripts/build-ptx.

typedef unsigned long long Bits;

struct Box {
  int x0, y0, z0, x1, y1, z1;
};

struct Cell {
  int x, y, z;
};

// Findings reads this as eleven longs. The last eight describe the first wrong cell.
struct Tally {
  Bits filled, untouched, wrong;
  long long step, subdomain, field, x, y, z;
  Bits found, expected;
};

__device__ inline long long cellsIn(Box box) {
  return (long long)(box.x1 - box.x0) * (box.y1 - box.y0) * (box.z1 - box.z0);
}

__device__ inline Cell nthCell(Box box, long long n) {
  const long long row = n / (box.x1 - box.x0);
  const long long plane = row / (box.y1 - box.y0);
  return {box.x0 + (int)(n - row * (box.x1 - box.x0)), box.y0 + (int)(row - plane * (box.y1 - box.y0)), box.z0 + (int)plane};
}

__device__ inline long long indexIn(Box box, Cell cell) {
  return ((long long)(cell.z - box.z0) * (box.y1 - box.y0) + (cell.y - box.y0)) * (box.x1 - box.x0) + (cell.x - box.x0);
}

// The cells of `stored` outside `own`, as six slabs.
__device__ inline Cell nthGhost(Box stored, Box own, long long n) {
  const Box slabs[] = {
      {stored.x0, stored.y0, stored.z0, stored.x1, stored.y1, own.z0},
      {stored.x0, stored.y0, own.z1, stored.x1, stored.y1, stored.z1},
      {stored.x0, stored.y0, own.z0, stored.x1, own.y0, own.z1},
      {stored.x0, own.y1, own.z0, stored.x1, stored.y1, own.z1},
      {stored.x0, own.y0, own.z0, own.x0, own.y1, own.z1},
      {own.x1, own.y0, own.z0, stored.x1, own.y1, own.z1}};
  int slab = 0;
  while (n >= cellsIn(slabs[slab])) n -= cellsIn(slabs[slab++]);
  return nthCell(slabs[slab], n);
}

// The coordinate of the cell that a ghost mirrors, or -1 beyond an edge that is not periodic.
__device__ inline int inGrid(int coordinate, int cells, bool wraps) {
  if (coordinate >= 0 && coordinate < cells) return coordinate;
  const int remainder = coordinate % cells;
  return !wraps ? -1 : remainder < 0 ? remainder + cells : remainder;
}

#define FOR_EACH(n, count) \
  for (long long n = (long long)blockIdx.x * blockDim.x + threadIdx.x; n < (count); n += (long long)gridDim.x * blockDim.x)

// With a slope of 0, every cell of the box gets `origin` itself.
extern "C" __global__ void fill(void* cells, int elementBytes, Box stored, Box box, Box grid, Bits origin, Bits slope) {
  FOR_EACH(n, cellsIn(box)) {
    const Cell cell = nthCell(box, n);
    const Bits value = origin + slope * indexIn(grid, cell);
    if (elementBytes == 8) ((Bits*)cells)[indexIn(stored, cell)] = value;
    else ((unsigned*)cells)[indexIn(stored, cell)] = (unsigned)value;
  }
}

extern "C" __global__ void check(const void* cells, int elementBytes, Box stored, Box own, Box grid, int periodicBits, int star,
                                 Bits origin, Bits untouched, long long step, int subdomain, int field, Tally* tally) {
  __shared__ unsigned filledInBlock, untouchedInBlock;
  if (threadIdx.x == 0) filledInBlock = untouchedInBlock = 0;
  __syncthreads();

  FOR_EACH(n, cellsIn(stored) - cellsIn(own)) {
    const Cell cell = nthGhost(stored, own, n);
    const Cell owner = {inGrid(cell.x, grid.x1, periodicBits & 1), inGrid(cell.y, grid.y1, periodicBits & 2),
                        inGrid(cell.z, grid.z1, periodicBits & 4)};
    const int crossed = (cell.x < own.x0 || cell.x >= own.x1) + (cell.y < own.y0 || cell.y >= own.y1) +
                        (cell.z < own.z0 || cell.z >= own.z1);
    const bool filled = owner.x >= 0 && owner.y >= 0 && owner.z >= 0 && (!star || crossed == 1);
    const Bits whole = filled ? origin + indexIn(grid, owner) : untouched;
    const Bits expected = elementBytes == 8 ? whole : (unsigned)whole;
    const long long index = indexIn(stored, cell);
    const Bits found = elementBytes == 8 ? ((const Bits*)cells)[index] : ((const unsigned*)cells)[index];
    if (filled) atomicAdd(&filledInBlock, 1);
    else atomicAdd(&untouchedInBlock, 1);
    if (found != expected && atomicAdd(&tally->wrong, 1) == 0) {
      tally->step = step;
      tally->subdomain = subdomain;
      tally->field = field;
      tally->x = cell.x;
      tally->y = cell.y;
      tally->z = cell.z;
      tally->found = found;
      tally->expected = expected;
    }
  }

  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd(&tally->filled, filledInBlock);
    atomicAdd(&tally->untouched, untouchedInBlock);
  }
}
