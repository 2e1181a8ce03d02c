#include <absl/strings/str_format.h>
#include <arris/equal_positions.h>
#include <arris/measure.h>
#include <arris/operators/weld.h>

#include <algorithm>
#include <vector>

#include "repair/held_points.h"
#include "repair/motion.h"
#include "repair/rounding_seams.h"
#include "repair/weld_targets.h"

namespace arris {
namespace {

absl::Status check_distance(Length distance) {
  return distance.value() >= 0 && std::isfinite(distance.value())
             ? absl::OkStatus()
             : absl::InvalidArgumentError("the weld distance must be a finite number, 0 or more");
}

/// A percentage is of the positions that `indices` use, or of them all if there are none.
double resolve(Length distance, std::span<const Vec3> positions,
               std::span<const std::uint32_t> indices) {
  Bounds box;
  for (std::size_t i = 0;
       distance.is_percent() && i < (indices.empty() ? positions.size() : indices.size()); ++i) {
    box.add(positions[indices.empty() ? i : indices[i]]);
  }
  return distance.resolve(box.diagonal());
}

absl::StatusOr<detail::WeldTargets> find_targets(const Mesh& mesh, std::span<const Vec3> positions,
                                                 double distance, const Context& context) {
  Array<std::uint32_t> classes = detail::motion_classes(mesh);
  ARRIS_ASSIGN(detail::WeldTargets targets,
               detail::weld_targets(positions, distance, classes, context));
  if (targets.kept_apart > 0) {
    ARRIS_ASSIGN(const detail::WeldTargets by_place,
                 detail::weld_targets(positions, distance, {}, context));
    if (detail::forgive_rounding(mesh, by_place.into, classes)) {
      return detail::weld_targets(positions, distance, classes, context);
    }
  }
  return targets;
}

/// The faces that have an area now, and would be left with fewer than three points.
std::size_t count_doomed_faces(RawMesh raw, const IndexedArray<PointIndex, PointIndex>& into) {
  return std::ranges::count_if(raw.faces(), [&](FaceIndex face) {
    const auto lasts = [&](CornerIndex c) {
      return into[raw.point(c)] != into[raw.point(twin(c))];
    };
    return std::ranges::count_if(raw.corners(face), lasts) < 3 && vector_area(raw, face) != Vec3{};
  });
}

template <class T>
void spread_to_corners(Mesh& mesh, const AttributeKey<Corner, T>& key, std::span<const T> values,
                       std::span<const std::uint32_t> indices, const BufferMap& map) {
  if (values.empty()) {
    return;
  }
  const auto column = mesh.raw_values(mesh.add_attribute(key));
  for (std::size_t i = 0; i < map.corners.size(); ++i) {
    if (map.corners[i]) {
      column[map.corners[i]] = values[indices.empty() ? i : indices[i]];
    }
  }
}

}  // namespace

absl::StatusOr<WeldReport> weld(Mesh& mesh, const WeldOptions& options, const Context& context) {
  ARRIS_TRY(check_distance(options.distance));
  const RawMesh raw = mesh.raw();
  Array<PointIndex> points(mesh.point_count());
  for (std::uint32_t p = 0, count = 0; count < points.size(); ++p) {
    points[count] = {p};
    count += raw.is_live(PointIndex{p}) ? 1 : 0;
  }
  Array<Vec3> gathered(points.size() < raw.point_slots() ? points.size() : 0);
  for (std::size_t i = 0; i < gathered.size(); ++i) {
    gathered[i] = raw.position(points[i]);
  }
  const std::span<const Vec3> positions =
      points.size() < raw.point_slots() ? gathered : std::span<const Vec3>(mesh.raw_positions());
  ARRIS_TRY(validate(BufferView{.positions = positions, .points_only = true}));
  const double distance = options.distance.resolve(mesh);
  ARRIS_ASSIGN(const detail::WeldTargets targets, find_targets(mesh, positions, distance, context));
  ARRIS_TRY(context.checkpoint(0.5));

  IndexedArray<PointIndex, PointIndex> into(raw.point_slots(), PointIndex{});
  for (std::size_t i = 0; i < points.size(); ++i) {
    into[points[i]] = points[targets.into[i]];
  }
  if (options.selection != nullptr) {
    const std::vector<bool> is_held =
        detail::points_of_unselected_faces(mesh, options.selection, context);
    for (const PointIndex p : points) {
      into[p] = is_held[p.value] && raw.position(p) != raw.position(into[p]) ? p : into[p];
    }
  }
  WeldReport report;
  if (const std::size_t doomed = targets.may_move ? count_doomed_faces(raw, into) : 0;
      20 * doomed > mesh.face_count()) {
    report.warn(
        absl::StrFormat("%d of its %d faces are narrower than the distance, %.3g, and are dropped; "
                        "to keep them, give a smaller one, such as distance=0",
                        doomed, mesh.face_count(), distance));
  }
  ARRIS_ASSIGN(report.remap, merge_points(mesh, into, context));
  detail::close_rounding_seams(mesh, context);
  report.add("points_merged", points.size() - mesh.point_count());
  report.add("points_kept_apart", targets.kept_apart);
  report.add("faces_dropped", report.remap.dropped_faces());
  return report;
}

absl::StatusOr<Mesh> weld_buffers(const BufferView& buffers, const WeldOptions& options,
                                  const Context& context) {
  ARRIS_TRY(check_distance(options.distance));
  ARRIS_TRY(validate(buffers));
  Array<std::uint32_t> numbers;
  Array<Vec3> kept;
  if (options.distance.value() == 0 && buffers.positions.empty()) {
    numbers = first_equal_positions(buffers.float_positions);
    kept = keep_first_positions(buffers.float_positions, numbers);
  } else {
    Array<Vec3> widened(buffers.float_positions.size());
    std::ranges::transform(buffers.float_positions, widened.begin(), Vec3::from<Vec3f>);
    const std::span<const Vec3> positions = widened.empty() ? buffers.positions : widened;
    ARRIS_ASSIGN(
        detail::WeldTargets targets,
        detail::weld_targets(positions, resolve(options.distance, positions, buffers.indices), {},
                             context));
    numbers = std::move(targets.into);
    kept = keep_first_positions(positions, numbers);
  }
  ARRIS_TRY(context.checkpoint(0.5));

  Array<std::uint32_t> indices(buffers.indices.size());
  std::ranges::transform(buffers.indices, indices.begin(),
                         [&](std::uint32_t i) { return numbers[i]; });
  const bool is_soup = indices.empty() && !buffers.points_only;
  const bool has_values = !(buffers.uvs.empty() && buffers.normals.empty() &&
                            buffers.tangents.empty() && buffers.colors.empty());
  BufferMap map;
  ARRIS_ASSIGN(Mesh mesh, from_buffers({.positions = kept,
                                        .indices = is_soup ? numbers : indices,
                                        .face_sizes = buffers.face_sizes,
                                        .points_only = buffers.points_only},
                                       has_values ? &map : nullptr, context));
  spread_to_corners(mesh, attributes::kUv, buffers.uvs, buffers.indices, map);
  spread_to_corners(mesh, attributes::kNormal, buffers.normals, buffers.indices, map);
  spread_to_corners(mesh, attributes::kTangent, buffers.tangents, buffers.indices, map);
  spread_to_corners(mesh, attributes::kColor, buffers.colors, buffers.indices, map);
  detail::close_rounding_seams(mesh, context);
  return mesh;
}

}  // namespace arris
