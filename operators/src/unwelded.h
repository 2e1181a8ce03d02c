#pragma once

#include <arris/equal_positions.h>
#include <arris/mesh.h>

#include <algorithm>
#include <cstddef>

namespace arris::detail {

/// How many points on borders repeat the position of another such point.
inline std::size_t count_unwelded_points(RawMesh raw) {
  Array<Vec3> positions;
  for (const PointIndex p : raw.points()) {
    if (std::ranges::any_of(raw.vertices(p), [&](VertexIndex v) { return raw.is_border(v); })) {
      positions.push_back(raw.position(p));
    }
  }
  std::size_t repeats = 0;
  for (std::uint32_t i = 0; const std::uint32_t first : first_equal_positions(positions)) {
    repeats += first != i++ ? 1 : 0;
  }
  return repeats;
}

}  // namespace arris::detail
