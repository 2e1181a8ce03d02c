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
  for (const VertexIndex v : raw.vertices()) {
    if (raw.is_border(v) && !counted[raw.point(v).value]) {
      counted[raw.point(v).value] = true;
      positions.push_back(raw.position(v));
    }
  }
  std::size_t repeats = 0;
  for (std::uint32_t i = 0; const std::uint32_t first : first_equal_positions(positions)) {
    repeats += first != i++ ? 1 : 0;
  }
  return repeats;
}

}  // namespace arris::detail
