#include "unwelded.h"

#include <absl/strings/str_cat.h>
#include <arris/equal_positions.h>

#include <cstddef>
#include <vector>

#include "repair/motion.h"

namespace arris::detail {
namespace {

struct Repeats {
  std::size_t unwelded = 0;
  /// Those that a weld keeps apart.
  std::size_t moving_apart = 0;
};

/// The points on borders that repeat the position of another such point.
Repeats count_repeats(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  Array<Vec3> positions;
  std::vector<PointIndex> points;
  std::vector<bool> counted(raw.point_slots());
  // Going by half-edges reads memory in order, where going by vertices would not.
  for (const HalfEdgeIndex h : raw.half_edges()) {
    if (raw.is_border(h)) [[unlikely]] {
      const PointIndex p = raw.point(h);
      if (!counted[p.value]) {
        counted[p.value] = true;
        points.push_back(p);
        positions.push_back(raw.position(p));
      }
    }
  }
  Repeats repeats;
  const Array<std::uint32_t> first = first_equal_positions(positions);
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i] != i) {
      ++(move_alike(mesh, points[i], points[first[i]]) ? repeats.unwelded : repeats.moving_apart);
    }
  }
  return repeats;
}

}  // namespace

Report warn_if_unwelded(const Mesh& mesh, const char* consequence) {
  Report report;
  const Repeats repeats = count_repeats(mesh);
  if (repeats.unwelded > 0) {
    report.warn(absl::StrCat(repeats.unwelded,
                             " points coincide with others but are not welded to them, so ",
                             consequence, ": weld first"));
  }
  if (repeats.moving_apart > 0) {
    report.warn(absl::StrCat(
        repeats.moving_apart, " points coincide with others whose skin or morphs differ, so ",
        consequence, "; if they are one surface, give them the same weights and offsets"));
  }
  return report;
}

}  // namespace arris::detail
