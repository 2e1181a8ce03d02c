#pragma once

#include <arris/equal_positions.h>
#include <arris/mesh.h>

#include <cstddef>
#include <vector>

namespace arris::detail {

/// How many points on borders repeat the position of another such point.
inline std::size_t count_unwelded_points(RawMesh raw) {
  Array<Vec3> positions;
  std::vector<bool> counted(raw.point_slots());
  // Going by half-edges reads memory in order, where going by vertices would not.
  for (const HalfEdgeIndex h : raw.half_edges()) {
    if (raw.is_border(h)) [[unlikely]] {
      const PointIndex p = raw.point(h);
      if (!counted[p.value]) {
        counted[p.value] = true;
        positions.push_back(raw.position(p));
      }
    }
  }
  std::size_t repeats = 0;
  for (std::uint32_t i = 0; const std::uint32_t first : first_equal_positions(positions)) {
    repeats += first != i++ ? 1 : 0;
  }
  return repeats;
}

}  // namespace arris::detail
