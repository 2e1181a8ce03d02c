#pragma once

#include <arris/mesh.h>

#include <array>

namespace arris::detail {

/// A place on a face, as three of its corners with their shares.
using CornerShares = std::array<WeightedRow, 3>;

/// The same shares, of those corners' vertices or points.
inline CornerShares on_vertices(RawMesh raw, CornerShares shares) {
  for (WeightedRow& share : shares) {
    share.row = raw.origin({share.row}).value;
  }
  return shares;
}

inline CornerShares on_points(RawMesh raw, CornerShares shares) {
  for (WeightedRow& share : shares) {
    share.row = raw.point(CornerIndex{share.row}).value;
  }
  return shares;
}

}  // namespace arris::detail
