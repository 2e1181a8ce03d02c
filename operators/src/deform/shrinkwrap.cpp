#include <arris/operators/normals.h>
#include <arris/operators/shrinkwrap.h>
#include <arris/parallel.h>
#include <arris/surface_search.h>

#include <algorithm>
#include <cmath>

#include "unwelded.h"

namespace arris {
namespace {

/// Angle-weighted, so that they tell front from back at edges and corners too.
absl::StatusOr<std::vector<Vec3f>> point_normals(Mesh mesh, const Context& context) {
  ARRIS_TRY(normals(mesh, {.purpose = NormalsFor::displacement}, context.without_progress()));
  const auto values = std::as_const(mesh).raw_values(attributes::kDisplacementNormal);
  return std::vector<Vec3f>(values.begin(), values.end());
}

/// The way out of a surface at a place. Round an edge or a corner it leads to or from `toward`.
Vec3 way_out(RawMesh raw, const std::vector<Vec3f>& normals, const SurfacePoint& place,
             Vec3 toward) {
  Vec3 smooth;
  for (const auto& [row, weight] : place.corners) {
    smooth += weight * normals[raw.point(CornerIndex{row}).value].as<Vec3>();
  }
  const Vec3 own = normalized(vector_area(raw, place.face), smooth);
  const Vec3 offset = toward - place.position;
  const bool is_on_a_rim = std::ranges::any_of(place.corners, [&](WeightedRow corner) {
    return corner.weight > 0 && raw.is_border(raw.origin({corner.row}));
  });
  if (is_on_a_rim || std::ranges::count(place.corners, 0.0, &WeightedRow::weight) == 0 ||
      length(offset) <= 1e-12 * length(toward)) {
    return own;
  }
  return normalized(dot(offset, smooth) < 0 ? -offset : offset, own);
}

}  // namespace

absl::StatusOr<Report> shrinkwrap(Mesh& mesh, const ShrinkwrapOptions& options,
                                  const Context& context) {
  if (!options.onto || options.onto->face_count() == 0) {
    return absl::FailedPreconditionError("the mesh to wrap onto has no faces");
  }
  if (!std::isfinite(options.offset.value())) {
    return absl::InvalidArgumentError("the offset must be finite");
  }
  ARRIS_TRY(context.checkpoint(0));
  const bool by_normal = options.by == ShrinkwrapBy::normal;
  const double offset = options.offset.resolve(mesh);
  const SurfaceSearch search(*options.onto);
  ARRIS_ASSIGN(const std::vector<Vec3f> own, point_normals(by_normal ? mesh : Mesh{}, context));
  ARRIS_ASSIGN(const std::vector<Vec3f> theirs,
               point_normals(offset != 0 ? *options.onto : Mesh{}, context));

  const RawMesh raw = mesh.raw();
  std::vector<Vec3> places(mesh.raw_positions().begin(), mesh.raw_positions().end());
  std::atomic<std::size_t> missed = 0;
  parallel_for_each<PointIndex>(context, raw, [&](PointIndex p) {
    const Vec3 start = raw.position(p);
    SurfacePoint place = by_normal ? SurfacePoint{} : search.nearest(start);
    if (by_normal && raw.vertex(p)) {
      // Starting a hair behind finds a surface that the point is already on.
      const double hair = -1e-12 * length(start);
      place = search.first_hit({start, own[p.value].as<Vec3>(), hair});
      const SurfacePoint behind =
          search.first_hit({start, -own[p.value].as<Vec3>(), 0, place.distance});
      place = behind.face ? behind : place;
    }
    if (!place.face) {
      ++missed;
      return;
    }
    places[p.value] = place.position;
    if (offset != 0) {
      places[p.value] +=
          offset * way_out(options.onto->raw(), theirs, place, by_normal ? place.position : start);
    }
  });
  ARRIS_TRY(context.checkpoint(1));

  Report report = by_normal ? warn_if_unwelded(mesh, "seams will open") : Report{};
  std::ranges::copy(places, mesh.raw_positions().begin());
  if (missed > 0) {
    report.warn(
        "some points' normals miss the other mesh, and they have stayed; by=nearest moves all");
  }
  report.add("points_moved", mesh.point_count() - missed);
  report.add("points_missed", missed);
  return report;
}

}  // namespace arris
