#pragma once

#include <arris/vec.h>

#include <array>
#include <cstddef>

/// @file
/// The fixed batches on which the hot loops work. Each loop is in a `*_lanes.cpp` file, which
/// Highway compiles once per instruction set. A call runs on the widest vectors that the processor
/// has, and gives the same bits on all of them. The arithmetic is in plain loops that the compiler
/// vectorises: no branch, and every call inlined.

// These add nothing that the loops use.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)

namespace arris::detail {

/// Few enough that a batch's arrays stay in the first-level cache.
inline constexpr std::size_t kBatchSize = 128;

template <class T>
using Lanes = std::array<T, kBatchSize>;

/// A vector per lane, stored by coordinate so that loops over the lanes vectorise.
template <class T>
struct alignas(64) VectorLanes {
  Lanes<T> x{};
  Lanes<T> y{};
  Lanes<T> z{};

  Vector3<T> operator[](std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
  void set(std::size_t lane, Vector3<T> v) {
    x[lane] = v.x;
    y[lane] = v.y;
    z[lane] = v.z;
  }
};

}  // namespace arris::detail
