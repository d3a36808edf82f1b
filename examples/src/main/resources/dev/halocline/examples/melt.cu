// The Lennard-Jones melt, with a thread for each atom. After a change, run scripts/build-ptx.
// Neighbour k of atom i is at k * count + i, so that a warp reads its lists together.

constexpr int THREADS = 128;

struct Box {
  int x0, y0, z0, x1, y1, z1;
};

struct Vector {
  double x, y, z;

  __device__ Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
  __device__ Vector operator-(Vector other) const { return {x - other.x, y - other.y, z - other.z}; }
  __device__ Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  __device__ double squared() const { return x * x + y * y + z * z; }
};

#define FOR_EACH(i, count) for (long long i = blockIdx.x * THREADS + threadIdx.x; i < (count); i += gridDim.x * THREADS)

// Works all the threads' values into the block's slot of a reduction, in a fixed order. All of them must call it.
template <bool ADDS>
__device__ void contribute(double* slots, double value) {
  __shared__ double values[THREADS];
  values[threadIdx.x] = value;
  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) {
      const double one = values[threadIdx.x], other = values[threadIdx.x + half];
      values[threadIdx.x] = ADDS ? one + other : fmax(one, other);
    }
  }
  if (threadIdx.x == 0) slots[blockIdx.x] = ADDS ? slots[blockIdx.x] + values[0] : fmax(slots[blockIdx.x], values[0]);
  __syncthreads();
}

extern "C" __global__ void kick_and_drift(int count, Vector* x, Vector* v, const Vector* force, const Vector* atRebuild,
                                          double timeStep, double* furthestSquared) {
  double furthest = 0;
  FOR_EACH(i, count) {
    v[i] = v[i] + force[i] * (timeStep / 2);
    x[i] = x[i] + v[i] * timeStep;
    furthest = fmax(furthest, (x[i] - atRebuild[i]).squared());
  }
  contribute<false>(furthestSquared, furthest);
}

__device__ int slab(double offset, double reach, int slabs) { return max(0, min(slabs - 1, (int)(offset / reach))); }

__device__ int3 binOf(Vector offset, double reach, Box bins) {
  return {slab(offset.x, reach, bins.x1), slab(offset.y, reach, bins.y1), slab(offset.z, reach, bins.z1)};
}

__device__ int indexOf(Box bins, int x, int y, int z) { return (z * bins.y1 + y) * bins.x1 + x; }

extern "C" __global__ void empty_bins(int bins, int* links) {
  FOR_EACH(bin, bins) links[bin] = -1;
}

extern "C" __global__ void fill_bins(int all, const Vector* x, double lowX, double lowY, double lowZ, double reach, Box bins,
                                     int* links) {
  int* next = links + bins.x1 * bins.y1 * bins.z1;
  FOR_EACH(i, all) {
    const int3 at = binOf(x[i] - Vector{lowX, lowY, lowZ}, reach, bins);
    next[i] = atomicExch(&links[indexOf(bins, at.x, at.y, at.z)], (int)i);
  }
}

// The threads of fill_bins came in any order, which would otherwise be that of the sums of forces.
extern "C" __global__ void sort_bins(int bins, int* links) {
  int* next = links + bins;
  FOR_EACH(bin, bins) {
    int unsorted = links[bin];
    links[bin] = -1;
    while (unsorted >= 0) {
      const int atom = unsorted;
      unsorted = next[atom];
      int* place = &links[bin];
      while (*place >= 0 && *place < atom) place = &next[*place];
      next[atom] = *place;
      *place = atom;
    }
  }
}

extern "C" __global__ void find_neighbours(int count, const Vector* __restrict__ x, double lowX, double lowY, double lowZ,
                                           double reach, Box bins, const int* __restrict__ links, int room, int* neighbours,
                                           int* neighbourCount, Vector* atRebuild, double* mostNeighbours) {
  const int* next = links + bins.x1 * bins.y1 * bins.z1;
  int most = 0;
  FOR_EACH(i, count) {
    const Vector here = x[i];
    const int3 at = binOf(here - Vector{lowX, lowY, lowZ}, reach, bins);
    int found = 0;
    for (int bz = max(0, at.z - 1); bz < min(bins.z1, at.z + 2); bz++) {
      for (int by = max(0, at.y - 1); by < min(bins.y1, at.y + 2); by++) {
        for (int bx = max(0, at.x - 1); bx < min(bins.x1, at.x + 2); bx++) {
          for (int j = links[indexOf(bins, bx, by, bz)]; j >= 0; j = next[j]) {
            if (j != i && (here - x[j]).squared() < reach * reach) {
              if (found < room) neighbours[(long long)found * count + i] = j;
              found++;
            }
          }
        }
      }
    }
    neighbourCount[i] = min(found, room);
    atRebuild[i] = here;
    most = max(most, found);
  }
  contribute<false>(mostNeighbours, most);
}

// Visits the neighbours within the cutoff, with the way from each and the inverse square of its length.
template <typename Visit>
__device__ void forEachPair(long long i, int count, const Vector* __restrict__ x, const int* __restrict__ neighbours,
                            int listed, double cutoff, Visit visit) {
  const Vector here = x[i];
  for (int k = 0; k < listed; k++) {
    const Vector way = here - x[neighbours[(long long)k * count + i]];
    if (way.squared() < cutoff * cutoff) visit(way, 1 / way.squared());
  }
}

// The force between two atoms times their distance, from the inverse sixth power of that.
__device__ double virialOf(double inverse6) { return 48 * inverse6 * (inverse6 - 0.5); }

extern "C" __global__ void force_and_kick(int count, const Vector* __restrict__ x, Vector* v, const int* __restrict__ neighbours,
                                          const int* neighbourCount, double cutoff, Vector* force, double time) {
  FOR_EACH(i, count) {
    Vector sum{0, 0, 0};
    forEachPair(i, count, x, neighbours, neighbourCount[i], cutoff, [&](Vector way, double inverse2) {
      sum = sum + way * (virialOf(inverse2 * inverse2 * inverse2) * inverse2);
    });
    force[i] = sum;
    v[i] = v[i] + sum * time;
  }
}

extern "C" __global__ void measure(int count, const Vector* __restrict__ x, const Vector* v, const int* __restrict__ neighbours,
                                   const int* neighbourCount, double cutoff, double* speedsSquared, double* pairEnergy,
                                   double* virial) {
  double speeds = 0, energy = 0, work = 0;
  FOR_EACH(i, count) {
    speeds += v[i].squared();
    forEachPair(i, count, x, neighbours, neighbourCount[i], cutoff, [&](Vector, double inverse2) {
      const double inverse6 = inverse2 * inverse2 * inverse2;
      energy += 4 * inverse6 * (inverse6 - 1);
      work += virialOf(inverse6);
    });
  }
  contribute<true>(speedsSquared, speeds);
  // Each pair is met from both its ends.
  contribute<true>(pairEnergy, energy / 2);
  contribute<true>(virial, work / 2);
}
