#include "unwelded.h"

#include <absl/strings/str_cat.h>
#include <arris/equal_positions.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "repair/motion.h"

namespace arris {
namespace {

struct Repeats {
  std::size_t unwelded = 0;
  /// Those that a weld keeps apart.
  std::size_t moving_apart = 0;
};

/// The points on borders that repeat the position of another such point.
Repeats count_repeats(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const std::vector<PointIndex> points = detail::border_points(raw);
  Repeats repeats;
  const Array<std::uint32_t> first = detail::first_at_each_place(raw, points);
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i] != i) {
      ++(detail::move_alike(mesh, points[i], points[first[i]]) ? repeats.unwelded
                                                               : repeats.moving_apart);
    }
  }
  return repeats;
}

}  // namespace

std::vector<PointIndex> detail::border_points(RawMesh raw) {
  std::vector<PointIndex> points;
  std::vector<bool> is_listed(raw.point_slots());
  for (const HalfEdgeIndex h : raw.borders()) {
    if (const PointIndex point = raw.point(h); !is_listed[point.value]) {
      is_listed[point.value] = true;
      points.push_back(point);
    }
  }
  return points;
}

Array<std::uint32_t> detail::first_at_each_place(RawMesh raw, std::span<const PointIndex> points) {
  Array<Vec3> positions(points.size());
  std::ranges::transform(points, positions.begin(), [&](PointIndex p) { return raw.position(p); });
  return first_equal_positions(positions);
}

IndexedArray<PointIndex, PointIndex> places_of_points(RawMesh raw) {
  IndexedArray<PointIndex, PointIndex> places(raw.point_slots());
  std::ranges::for_each(raw.points(), [&](PointIndex p) { places[p] = p; });
  const std::vector<PointIndex> points = detail::border_points(raw);
  const Array<std::uint32_t> first = detail::first_at_each_place(raw, points);
  for (std::size_t n = 0; n < points.size(); ++n) {
    places[points[n]] = points[first[n]];
  }
  return places;
}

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

}  // namespace arris
