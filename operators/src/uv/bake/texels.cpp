#include "uv/bake/texels.h"

#include <map>

namespace arris::uv {
namespace {

double uv_area(const TargetTriangle& triangle) {
  const auto [a, b, c] = triangle.uvs;
  return std::abs(cross(b - a, c - a)) / 2;
}

Box2 box_round(const std::array<Vec2, 3>& corners) {
  Box2 box;
  std::ranges::for_each(corners, [&](Vec2 corner) { box.add(corner); });
  return box;
}

/// Whether two meshes or materials claim one texel.
bool has_collision(const TriangleList& triangles, int size) {
  const auto differs = [&](const TargetTriangle* each) {
    return each->mesh != triangles[0]->mesh || each->material != triangles[0]->material;
  };
  if (std::ranges::none_of(triangles, differs)) {
    return false;
  }
  const SampleGrid grid(triangles, size, 16, 0);
  for (std::size_t band = 0; band < grid.band_count(); ++band) {
    if (std::ranges::any_of(grid.band(band), &Sample::is_disputed)) {
      return true;
    }
  }
  return false;
}

}  // namespace

SampleGrid::SampleGrid(const TriangleList& triangles, int side, int band_rows, double margin)
    : side_(side),
      band_rows_(band_rows),
      margin_(margin),
      bands_((side + band_rows - 1) / band_rows) {
  for (const TargetTriangle* const triangle : triangles) {
    if (!(uv_area(*triangle) > 0)) {
      continue;
    }
    const Box2 box = box_round(triangle->uvs);
    const Vec2 first = {std::floor(box.min.x), std::floor(box.min.y)};
    for (int row = 0; row < box.max.y - first.y; ++row) {
      for (int column = 0; column < box.max.x - first.x; ++column) {
        const double u = first.x + column;
        const double v = first.y + row;
        Copy& copy = copies_.emplace_back(Copy{triangle, triangle->uvs});
        for (Vec2& corner : copy.corners) {
          corner = {((corner.x - u) * side) - 0.5, ((1 + v - corner.y) * side) - 0.5};
        }
        const Box2 own = box_round(copy.corners).grown(margin);
        for (int band = std::max(static_cast<int>(own.min.y), 0) / band_rows;
             band <= std::min(static_cast<int>(own.max.y), side - 1) / band_rows; ++band) {
          bands_[band].push_back(static_cast<std::uint32_t>(copies_.size() - 1));
        }
      }
    }
  }
}

std::vector<Sample> SampleGrid::band(std::size_t number) const {
  const int first = static_cast<int>(number) * band_rows_;
  const int end = std::min(first + band_rows_, side_);
  std::vector<Sample> samples(static_cast<std::size_t>(end - first) * side_);
  for (const std::uint32_t n : bands_[number]) {
    const Box2 box = box_round(copies_[n].corners).grown(margin_);
    for (int row = std::max(static_cast<int>(std::ceil(box.min.y)), first);
         row < end && row <= box.max.y; ++row) {
      draw(copies_[n], row,
           std::span(samples).subspan(static_cast<std::size_t>(row - first) * side_));
    }
  }
  return samples;
}

void SampleGrid::draw(const Copy& copy, int row, std::span<Sample> samples) const {
  // A sample keeps off the edges, where a ray could take either of two faces of the source.
  constexpr double kInset = 1e-3;
  const auto [a, b, c] = copy.corners;
  Box2 reach;
  for (int k = 0; k < 3; ++k) {
    const Vec2 from = copy.corners[k];
    const Vec2 to = copy.corners[(k + 1) % 3];
    for (const double y : {row - margin_, row + margin_, from.y}) {
      if (std::abs(y - row) <= margin_ + 1e-9 && (y - from.y) * (y - to.y) <= 0) {
        reach.add(y == from.y ? from : from + ((y - from.y) / (to.y - from.y) * (to - from)));
      }
    }
  }
  const double per_area = 1 / cross(b - a, c - a);
  for (auto x = static_cast<int>(std::clamp<double>(std::ceil(reach.min.x - margin_), 0, side_));
       x < side_ && x <= reach.max.x + margin_; ++x) {
    const Vec2 p = {static_cast<double>(x), static_cast<double>(row)};
    Vec3 shares = per_area * Vec3{cross(b - p, c - p), cross(c - p, a - p), cross(a - p, b - p)};
    const double least = std::min({shares.x, shares.y, shares.z});
    Sample& sample = samples[x];
    double gap = least >= 0 ? 0 : Bounds::kInfinity;
    for (int k = 0; k < 3 && least < 0 && sample.gap > 0; ++k) {
      const Vec2 from = copy.corners[k];
      const Vec2 to = copy.corners[(k + 1) % 3];
      const double along = nearest_along(from, to, p);
      if (const double own = length(from + (along * (to - from)) - p); own < gap) {
        gap = own;
        shares = {};
        shares[k] = 1 - along;
        shares[(k + 1) % 3] = along;
      }
    }
    if (sample.gap == 0 && least > kInset) {
      sample.is_contested = true;
      sample.is_disputed = sample.is_disputed || sample.triangle->mesh != copy.triangle->mesh ||
                           sample.triangle->material != copy.triangle->material;
    } else if (gap <= margin_ && gap < sample.gap) {
      sample = {copy.triangle, least < kInset ? shares + (3 * kInset * (kCenter - shares)) : shares,
                gap};
    }
  }
}

absl::Status check_uvs(std::span<const TargetTriangle> triangles) {
  constexpr double kMostRepeats = 4;
  constexpr double kFurthest = 1e6;
  double area = 0;
  for (const TargetTriangle& triangle : triangles) {
    const Box2 box = box_round(triangle.uvs);
    if (!(length(box.size()) < kMostRepeats) || !(length(box.min) < kFurthest) ||
        std::isnan(uv_area(triangle))) {
      return absl::FailedPreconditionError(
          "the UVs repeat the texture many times over, or are not finite; put unwrap before it");
    }
    area += uv_area(triangle);
  }
  return area > 0 ? absl::OkStatus()
                  : absl::FailedPreconditionError("the UVs have no area; put unwrap before it");
}

std::vector<TriangleList> assign_atlases(std::span<const TargetTriangle> triangles, int size) {
  std::vector<TriangleList> atlases;
  for (const auto& [by_mesh, by_material] :
       {std::pair(false, false), {false, true}, {true, false}, {true, true}}) {
    std::map<std::pair<std::uint32_t, std::int32_t>, TriangleList> groups;
    for (const TargetTriangle& each : triangles) {
      groups[{by_mesh ? each.mesh : 0, by_material ? each.material : 0}].push_back(&each);
    }
    atlases.clear();
    for (auto& [key, group] : groups) {
      atlases.push_back(std::move(group));
    }
    if (std::ranges::none_of(atlases,
                             [&](const TriangleList& each) { return has_collision(each, size); })) {
      break;
    }
  }
  return atlases;
}

}  // namespace arris::uv
