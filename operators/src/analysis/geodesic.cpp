#include <arris/analysis/geodesics.h>
#include <arris/operators/geodesic.h>

#include <algorithm>
#include <limits>

#include "analysis/result_attribute.h"
#include "unwelded.h"

namespace arris {
namespace {

std::vector<Point> geodesic_sources(const Mesh& mesh, const GeodesicOptions& options) {
  std::vector<Point> sources;
  if (options.from) {
    const auto apart = [&](Vertex v) { return squared_length(mesh.position(v) - *options.from); };
    if (mesh.vertex_count() > 0) {
      sources.push_back(mesh.point(std::ranges::min(mesh.vertices(), {}, apart)));
    }
    return sources;
  }
  const auto weights = options.selection->corner_weights(mesh);
  for (const Corner corner : mesh.corners()) {
    if (weights[corner.index()] > 0.5F) {
      sources.push_back(mesh.point(corner));
    }
  }
  return sources;
}

}  // namespace

absl::StatusOr<Report> geodesic(Mesh& mesh, const GeodesicOptions& options,
                                const Context& context) {
  const SurfaceSelection& selection = selection_or_all(options.selection);
  if (options.from ? !is_finite(*options.from) : selection.is_everything()) {
    return absl::FailedPreconditionError(
        "it needs a place to measure from: give from=X,Y,Z, or put a select before it");
  }
  const std::vector<Point> sources = geodesic_sources(mesh, options);
  if (sources.empty() && mesh.face_count() > 0) {
    return absl::FailedPreconditionError(
        "the selection holds no point to measure from; widen it, or subdivide first");
  }
  ARRIS_ASSIGN(const HeatGeodesics::Distances distances,
               HeatGeodesics::from_nearest(mesh, sources, context));

  const auto weights =
      (options.from ? selection : selection_or_all(nullptr)).weights(mesh, context);
  const auto values = mesh.raw_values(detail::result_attribute(mesh, attributes::kGeodesic));
  std::size_t unreached = 0;
  for (const PointIndex p : mesh.raw().points()) {
    if (weights[p] > 0) {
      const bool is_reached = distances[p] < std::numeric_limits<float>::max();
      values[p] = is_reached ? static_cast<float>(distances[p]) : attributes::kGeodesic.initial;
      unreached += is_reached ? 0 : 1;
    }
  }
  Report report = warn_if_unwelded(mesh, "no distance crosses a seam");
  report.add("points_unreached", unreached);
  return report;
}

}  // namespace arris
