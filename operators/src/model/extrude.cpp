#include <arris/measure.h>
#include <arris/operators/extrude.h>
#include <arris/operators/new_faces.h>
#include <arris/region_edit.h>
#include <arris/transform.h>

#include <algorithm>
#include <cmath>

#include "model/walls.h"
#include "unwelded.h"

namespace arris {
namespace {

/// The planes of the faces round a point, each weighed by its angle there.
struct PlaneSums {
  Transform squares = {{}, {}, {}};
  Vec3 normal;
  double weight = 0;

  void add(Vec3 unit, double angle) {
    squares.x += angle * unit.x * unit;
    squares.y += angle * unit.y * unit;
    squares.z += angle * unit.z * unit;
    normal += angle * unit;
    weight += angle;
  }

  /// The move that takes every plane one unit out, by least squares. A little damping keeps it
  /// short in the directions that the planes leave free.
  [[nodiscard]] Vec3 unit_offset() const {
    constexpr double kLongest = 3;
    const double damping = 1e-3 * weight;
    const Transform solve = Transform{
        squares.x + Vec3{damping, 0, 0}, squares.y + Vec3{0, damping, 0},
        squares.z +
            Vec3{0, 0, damping}}.inverse();
    Vec3 offset = normalized(normal);
    for (int round = 0; round < 6; ++round) {
      offset += solve.map_offset(normal - squares.map_offset(offset));
    }
    return is_finite(offset) ? offset * std::min(1.0, kLongest / length(offset)) : Vec3{};
  }
};

}  // namespace

std::vector<HalfEdge> raise_walls(Mesh& mesh, std::span<const Face> faces, bool each) {
  if (!each) {
    return extrude_faces(mesh, faces, {});
  }
  std::vector<HalfEdge> sides;
  for (const Face face : faces) {
    extrude_face(mesh, face, {});
    std::ranges::copy(mesh.half_edges(face), std::back_inserter(sides));
  }
  return sides;
}

void offset_faces(Mesh& mesh, std::span<const Face> faces, double distance) {
  const RawMesh raw = mesh.raw();
  std::vector<PlaneSums> sums(raw.point_slots());
  for (const Face face : faces) {
    const Vec3 normal = face_normal(mesh, face);
    for (const CornerIndex c : raw.corners(face.index())) {
      const Vec3 at = raw.position(raw.next(c));
      sums[raw.point(raw.next(c)).value].add(
          normal, angle_between(raw.position(c) - at, raw.position(twin(raw.next(c))) - at));
    }
  }
  for (const PointIndex p : raw.points()) {
    if (sums[p.value].weight > 0) {
      mesh.raw_positions()[p] += distance * sums[p.value].unit_offset();
    }
  }
}

absl::StatusOr<Report> extrude(Mesh& mesh, const ExtrudeOptions& options, const Context& context) {
  if (options.distance.value() == 0 || !std::isfinite(options.distance.value())) {
    return absl::InvalidArgumentError("the distance must be a finite length other than 0");
  }
  ARRIS_TRY(context.checkpoint(0));
  const double distance = options.distance.resolve(mesh);
  const std::vector<Face> faces = selection_or_all(options.selection).whole_faces(mesh);
  Report report = options.each ? Report{} : warn_if_unwelded(mesh, "each piece gets its own walls");

  std::vector<FlatPatch> patches;
  std::vector<Face> walls;
  for (const HalfEdge side : raise_walls(mesh, faces, options.each)) {
    patches.push_back({{walls.emplace_back(mesh.face(mesh.twin(side)))}, side});
  }
  offset_faces(mesh, faces, distance);
  map_new_faces(mesh, patches);
  shade_new_faces(mesh, walls);

  if (walls.empty() && !faces.empty()) {
    report.warn("the surface is closed, so it has only swollen; select a part, or give each=true");
  }
  report.add("faces_lifted", faces.size());
  report.add("faces_added", walls.size());
  return report;
}

}  // namespace arris
