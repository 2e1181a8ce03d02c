#include "unwelded.h"

#include <absl/strings/str_cat.h>
#include <arris/equal_positions.h>

#include <cstddef>
#include <vector>

namespace arris::detail {
namespace {

/// How many points on borders repeat the position of another such point.
std::size_t count_unwelded_points(RawMesh raw) {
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

}  // namespace

Report warn_if_unwelded(const Mesh& mesh, const char* consequence) {
  Report report;
  if (const std::size_t unwelded = count_unwelded_points(mesh.raw()); unwelded > 0) {
    report.warn(absl::StrCat(unwelded,
                             " points coincide with others but are not welded to them, so ",
                             consequence, ": weld first"));
  }
  return report;
}

}  // namespace arris::detail
