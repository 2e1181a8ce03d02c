#include "deform/layers.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_format.h>
#include <arris/detail/operator_parts.h>
#include <arris/measure.h>
#include <arris/operators/roughen.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <vector>

namespace arris {
namespace {

/// A point before it moved.
struct LayerPoint {
  Vec3 start;
  Vec3f normal;
  Vec3f move;
  const Mesh* mesh;
};

/// Calls `visit` for every `stride`-th point.
template <class Visit>
void for_each_layer_point(std::span<Mesh* const> meshes, std::size_t stride, const Visit& visit) {
  for (const Mesh* mesh : meshes) {
    const auto moves = mesh->raw_values(detail::kRoughMove);
    const auto normals = mesh->raw_values(attributes::kDisplacementNormal);
    for (std::size_t n = 0; n < moves.size() && !normals.empty(); n += stride) {
      if (const PointIndex p{static_cast<std::uint32_t>(n)}; mesh->raw().is_live(p)) {
        visit(
            LayerPoint{mesh->raw().position(p) - Vec3::from(moves[p]), normals[p], moves[p], mesh});
      }
    }
  }
}

/// How far apart two points were if one lay over the other, on a parallel layer, and they have
/// changed places; otherwise 0. A point's neighbours on its own layer lie beside it, not over it.
double crossed_gap(const LayerPoint& a, const LayerPoint& b) {
  constexpr float kParallel = 0.9F;
  const Vec3 apart = b.start - a.start;
  const double gap = dot(apart, Vec3::from(a.normal));
  const bool has_crossed = gap * (gap + dot(b.move - a.move, a.normal)) < 0;
  return has_crossed && 2 * gap * gap > squared_length(apart) &&
                 std::abs(dot(a.normal, b.normal)) > kParallel
             ? std::abs(gap)
             : 0;
}

/// Probes, by the cells of space from which another point could reach them.
class Probes {
 public:
  Probes(Vec3 origin, double reach) : origin_(origin), reach_(reach) {}

  void add(const LayerPoint& point) {
    const Cell low = cell_of(point.start - (reach_ * Vec3{1, 1, 1}));
    for (std::int64_t n = 0; n < 8; ++n) {
      cells_[{low[0] + (n % 2), low[1] + (n / 2 % 2), low[2] + (n / 4)}].push_back(points_.size());
    }
    points_.push_back(point);
    gaps.push_back(0);
  }

  void compare_with(const LayerPoint& other, double least_gap) {
    if (const auto found = cells_.find(cell_of(other.start)); found != cells_.end()) {
      for (const std::size_t n : found->second) {
        if (const double gap = crossed_gap(points_[n], other); gap > least_gap) {
          gaps[n] = gap;
          crossed.insert({points_[n].mesh, other.mesh});
        }
      }
    }
  }

  /// For each probe, the gap to a layer that it has crossed, or 0.
  std::vector<double> gaps;
  std::set<const Mesh*> crossed;

 private:
  using Cell = std::array<std::int64_t, 3>;

  [[nodiscard]] Cell cell_of(Vec3 place) const {
    const Vec3 cell = (place - origin_) / (2 * reach_);
    return {std::llround(std::floor(cell.x)), std::llround(std::floor(cell.y)),
            std::llround(std::floor(cell.z))};
  }

  Vec3 origin_;
  double reach_;
  std::vector<LayerPoint> points_;
  absl::flat_hash_map<Cell, std::vector<std::size_t>> cells_;
};

std::vector<Report> find_crossed_layers(std::span<Mesh* const> meshes) {
  std::vector<Report> reports(meshes.size());
  constexpr std::size_t kProbes = 4000;
  constexpr double kMostComparisons = 2e7;
  Bounds box;
  double reach = 0;
  std::size_t count = 0;
  for_each_layer_point(meshes, 1, [&](const LayerPoint& point) {
    box.add(point.start);
    reach = std::max<double>(reach, 2 * length(point.move));
    ++count;
  });
  // Layers nearer than this were in one place to begin with.
  const double least_gap = 1e-5 * box.diagonal();
  if (!(reach > least_gap && least_gap > 0 && std::isfinite(reach))) {
    return reports;
  }
  Probes probes(box.min, reach);
  for_each_layer_point(meshes, (count / kProbes) + 1,
                       [&](const LayerPoint& point) { probes.add(point); });
  const double share_in_reach = std::min(1.0, std::pow(8 * reach / box.diagonal(), 2));
  const auto stride =
      static_cast<std::size_t>(share_in_reach * static_cast<double>(kProbes * count) /
                               kMostComparisons) +
      1;
  for_each_layer_point(meshes, stride,
                       [&](const LayerPoint& point) { probes.compare_with(point, least_gap); });
  const auto tried = static_cast<double>(probes.gaps.size());
  std::erase(probes.gaps, 0);
  // A few are to be expected wherever two parts meet.
  const double share = static_cast<double>(probes.gaps.size()) / tried;
  if (share < 0.005) {
    return reports;
  }
  std::ranges::sort(probes.gaps);
  const double gap = probes.gaps[probes.gaps.size() / 10];
  for (std::size_t n = 0; n < meshes.size(); ++n) {
    if (probes.crossed.contains(meshes[n])) {
      reports[n].warn(absl::StrFormat(
          "layers as little as %.2g apart now pass through each other, on %.1f %% of the surface "
          "or more; lower the amount below half of that, or select the outer layer",
          gap, 100 * share));
    }
  }
  return reports;
}

}  // namespace

std::vector<Report> detail::check_roughened_layers(std::span<Mesh* const> meshes) {
  std::vector<Report> reports = find_crossed_layers(meshes);
  for (Mesh* mesh : meshes) {
    mesh->attributes<Point>().remove(detail::kRoughMove.name);
  }
  return reports;
}

}  // namespace arris
