#include <arris/analysis/geodesics.h>
#include <arris/measure.h>
#include <arris/parallel.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <queue>

#include "analysis/intrinsic_triangles.h"

namespace arris {
namespace detail {

/// The connected pieces of a surface, and how far their points are along edges.
struct SurfacePieces {
  /// Per point slot, the first point of its piece; null if no face uses it.
  std::vector<PointIndex> first;
  double longest_way = 0;
};

}  // namespace detail
namespace {

detail::SurfacePieces find_pieces(RawMesh raw) {
  detail::SurfacePieces pieces{std::vector<PointIndex>(raw.point_slots())};
  std::vector<double> ways(raw.point_slots(), Bounds::kInfinity);
  using Visit = std::pair<double, PointIndex>;
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> waiting;
  for (const PointIndex start : raw.points()) {
    if (raw.vertex(start) && !pieces.first[start.value]) {
      waiting.emplace(0, start);
    }
    while (!waiting.empty()) {
      const auto [way, p] = waiting.top();
      waiting.pop();
      if (std::exchange(pieces.first[p.value], start)) {
        continue;
      }
      pieces.longest_way = std::max(pieces.longest_way, 2 * way);
      for (const HalfEdgeIndex h : raw.outgoing(p)) {
        const PointIndex q = raw.point(twin(h));
        if (const double further = way + length(raw.position(q) - raw.position(p));
            further < ways[q.value]) {
          waiting.emplace(ways[q.value] = further, q);
        }
      }
    }
  }
  return pieces;
}

}  // namespace

class HeatGeodesics::Flow {
 public:
  explicit Flow(const Mesh& mesh) : triangles_(mesh), pieces_(find_pieces(mesh.raw())) {
    triangles_.flip_to_delaunay();
  }

  /// Heat and distance are both given at the pinned points.
  absl::Status factor(std::span<const PointIndex> pinned, const Context& context) {
    ARRIS_TRY(context.checkpoint(0.1));
    std::vector<bool> is_pinned(triangles_.point_slots());
    std::ranges::for_each(pinned, [&](PointIndex p) { is_pinned[p.value] = true; });
    std::vector<bool> is_anchor = is_pinned;
    const std::vector<bool> is_reached = pieces_with(pinned);
    for (const PointIndex first : pieces_.first) {
      if (first && !is_reached[first.value]) {
        is_anchor[first.value] = true;
      }
    }
    // Heat falls by e over this length, and must not fall below what a double holds.
    const double reach = std::max(triangles_.mean_length(), pieces_.longest_way / 600);
    const SparseMatrix cotangents = triangles_.cotangents();
    const auto factor_one = [&](std::size_t which, std::size_t /*end*/) {
      if (which == 0) {
        distance_ = SparseSolver::factor(cotangents, is_anchor);
      } else {
        SparseMatrix flow = cotangents;
        heat_ = SparseSolver::factor(
            flow.add(SparseMatrix::diagonal(triangles_.voronoi_areas()), 1 / (reach * reach)),
            is_pinned);
      }
    };
    parallel_for(context, 2, factor_one, 1);
    is_anchor_ = std::move(is_anchor);
    if (!heat_.ok() || !distance_.ok()) {
      return absl::FailedPreconditionError(
          "the surface's edges differ too widely in length to measure along it");
    }
    return context.checkpoint(0.9);
  }

  [[nodiscard]] Distances from(std::span<const PointIndex> sources) const {
    std::vector<double> values(triangles_.point_slots());
    std::ranges::for_each(sources, [&](PointIndex p) { values.at(p.value) = 1; });
    values = divergence_of_directions(heat_->solve(values));
    for (std::size_t p = 0; p < values.size(); ++p) {
      values[p] = is_anchor_[p] ? 0 : values[p];
    }
    values = distance_->solve(values);
    const double start = sources.size() == 1 ? level_at(sources.front(), values) : 0;
    const std::vector<bool> is_reached = pieces_with(sources);
    Distances distances(values.size(), Bounds::kInfinity);
    for (std::uint32_t p = 0; p < values.size(); ++p) {
      if (pieces_.first[p] && is_reached[pieces_.first[p].value]) {
        distances[{p}] = std::max(0.0, values[p] - start);
      }
    }
    std::ranges::for_each(sources, [&](PointIndex p) { distances[p] = 0; });
    return distances;
  }

 private:
  /// By each piece's first point.
  [[nodiscard]] std::vector<bool> pieces_with(std::span<const PointIndex> points) const {
    std::vector<bool> has_one(pieces_.first.size());
    for (const PointIndex p : points) {
      if (const PointIndex first = pieces_.first[p.value]) {
        has_one[first.value] = true;
      }
    }
    return has_one;
  }

  /// The value that stands for distance 0. The method blunts the tip of the cone, so this is the
  /// mean of the source's own value and of what its neighbours' imply, the nearest counting most.
  [[nodiscard]] double level_at(PointIndex source, const std::vector<double>& values) const {
    double sum = 0;
    double weight = 0;
    for (std::size_t t = 0; t < triangles_.size(); ++t) {
      const std::array points = triangles_.points(t);
      for (std::size_t i = 0; i < 3; ++i) {
        if (points[i] == source.value) {
          const std::array p = triangles_.shape(t).layout();
          const double span = length(p[(i + 1) % 3] - p[i]);
          sum += (values[points[(i + 1) % 3]] - span) / span;
          weight += 1 / span;
        }
      }
    }
    return weight > 0 ? (values[source.value] + (sum / weight)) / 2 : 0;
  }

  /// Of the unit vectors that point away from the heat.
  [[nodiscard]] std::vector<double> divergence_of_directions(
      const std::vector<double>& heat) const {
    std::vector<double> sums(heat.size());
    for (std::size_t t = 0; t < triangles_.size(); ++t) {
      const std::array points = triangles_.points(t);
      const std::array p = triangles_.shape(t).layout();
      const std::array<Vec3, 3> opposite = {p[2] - p[1], p[0] - p[2], p[1] - p[0]};
      const double first = heat[points[0]];
      const double scale =
          std::max({std::abs(first), std::abs(heat[points[1]]), std::abs(heat[points[2]])});
      // The direction, turned by a right angle.
      const Vec3 along = normalized(((first - heat[points[1]]) / scale * opposite[1]) +
                                    ((first - heat[points[2]]) / scale * opposite[2]));
      for (std::size_t i = 0; i < 3; ++i) {
        sums[points[i]] += dot(opposite[i], along) / 2;
      }
    }
    return sums;
  }

  detail::IntrinsicTriangles triangles_;
  detail::SurfacePieces pieces_;
  std::vector<bool> is_anchor_;
  absl::StatusOr<SparseSolver> heat_;
  absl::StatusOr<SparseSolver> distance_;
};

absl::StatusOr<HeatGeodesics> HeatGeodesics::create(const Mesh& mesh, const Context& context) {
  const auto flow = std::make_shared<Flow>(mesh);
  ARRIS_TRY(flow->factor({}, context));
  return HeatGeodesics(flow);
}

HeatGeodesics::Distances HeatGeodesics::from(PointIndex source) const {
  return flow_->from({&source, 1});
}

absl::StatusOr<HeatGeodesics::Distances> HeatGeodesics::from_nearest(const Mesh& mesh,
                                                                     std::span<const Point> sources,
                                                                     const Context& context) {
  std::vector<PointIndex> pinned;
  for (const Point point : sources) {
    if (mesh.vertex(point)) {
      pinned.push_back(point.index());
    }
  }
  Flow flow(mesh);
  ARRIS_TRY(flow.factor(pinned, context));
  return flow.from(pinned);
}

}  // namespace arris
