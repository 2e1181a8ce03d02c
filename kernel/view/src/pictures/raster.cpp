#include "pictures/raster.h"

#include <arris/parallel.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "pictures/triangle_batch.h"

namespace arris::view {
namespace {

// Past this width, a row's span is solved for, or long thin triangles would cost their whole box.
constexpr int kWidestScan = 8;
// A triangle with more area than this, in samples, is drawn tile by tile.
constexpr double kLargeArea = 8192;
constexpr int kTile = 16;
// Within this, a triangle counts as lying in the plane of one that covers its tile.
constexpr float kSamePlane = 2e-6F;

int samples_for(const Scene& scene, int width, int height) {
  const bool is_heavy = scene.triangle_count > 500'000 || width * height > 2048 * 2048;
  return is_heavy ? 2 : 3;
}

/// Where a triangle's edges cross a row.
std::pair<float, float> span_of(Vec3f a, Vec3f b, Vec3f c, double y) {
  double left = Bounds::kInfinity;
  double right = -Bounds::kInfinity;
  for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
    if (from.y != to.y && (from.y - y) * (to.y - y) <= 0) {
      const double x = from.x + ((y - from.y) * (double{to.x} - from.x) / (double{to.y} - from.y));
      left = std::min(left, x);
      right = std::max(right, x);
    }
  }
  return {static_cast<float>(left - 0.01), static_cast<float>(right + 0.01)};
}

/// The same over all the rows from `top` to `bottom`.
std::pair<float, float> span_between(Vec3f a, Vec3f b, Vec3f c, double top, double bottom) {
  auto [left, right] = span_of(a, b, c, top);
  const auto [lower_left, lower_right] = span_of(a, b, c, bottom);
  for (const Vec3f corner : {a, b, c}) {
    if (corner.y >= top && corner.y <= bottom) {
      left = std::min(left, corner.x);
      right = std::max(right, corner.x);
    }
  }
  return {std::min(left, lower_left), std::max(right, lower_right)};
}

/// The nearness of a triangle's plane at a tile's corners, and whether the triangle covers the
/// tile.
std::pair<std::array<float, 4>, bool> over_tile(Vec3f a, Vec3f b, Vec3f c, int left, int top) {
  const double inverse_area = 1 / side_of<double>(b, c, a.x, a.y);
  const float base = a.z - (inverse_area > 0 ? kBackBias : 0);
  std::array<float, 4> nearness{};
  bool covers = true;
  for (int corner = 0; corner < 4; ++corner) {
    const int x = left + (corner % 2 * (kTile - 1));
    const int y = top + (corner / 2 * (kTile - 1));
    const double of_b = side_of<double>(c, a, x, y) * inverse_area;
    const double of_c = side_of<double>(a, b, x, y) * inverse_area;
    nearness[corner] = static_cast<float>(base + (of_b * (b.z - a.z)) + (of_c * (c.z - a.z)));
    covers = covers && of_b > 0 && of_c > 0 && of_b + of_c < 1;
  }
  return {nearness, covers};
}

}  // namespace

Projection::Projection(std::span<const Cell* const> cells, const Camera& camera, Vec2f size,
                       Vec2f margin) {
  const Transform stand = camera.z_up ? Transform::rotate({1, 0, 0}, degrees(90)) : Transform{};
  const Transform axes = stand * Transform::rotate({0, 1, 0}, camera.yaw) *
                         Transform::rotate({-1, 0, 0}, camera.pitch);
  right_ = axes.x;
  up_ = axes.y;
  back_ = axes.z;
  convergence_ = std::sin(camera.field_of_view.radians() / 2);

  Bounds all;
  for (const Cell* cell : cells) {
    if (const Bounds extent = cell->extent(); !extent.empty()) {
      all.add(extent.min);
      all.add(extent.max);
    }
  }
  center_ = camera.target.value_or(all.center());
  const double radius = (all.diagonal() / 2) + length(center_ - all.center());
  inverse_radius_ = radius > 0 ? 1 / radius : 1;

  Bounds seen;
  for (const Cell* cell : cells) {
    const Scene& scene = *cell->scene;
    for (const Part& part : scene.parts) {
      for (const PointIndex point : part.mesh().raw().points()) {
        seen.add(in_view(part.position(point)));
      }
    }
    for (const Mark& mark : scene.marks) {
      seen.add(in_view(mark.position));
      seen.add(in_view(mark.position + mark.style.arrow));
    }
    if ((cell->has(Show::bounds) || scene.unfolded_from) && !scene.bounds.empty()) {
      for (const Vec3 corner : corners_of(scene.bounds)) {
        seen.add(in_view(corner));
      }
    }
  }
  const double across = std::max(seen.size().x / (size.x - (2 * margin.x)),
                                 seen.size().y / (size.y - (2 * margin.y)));
  // A single point, or a line seen end on, has no size to fit.
  scale_ = camera.zoom / (across > 1e-9 ? across : 2.0 / size.y);
  const Vec3 middle = camera.target ? Vec3{} : seen.center();
  origin_ = {(size.x / 2) - (scale_ * middle.x), (size.y / 2) + (scale_ * middle.y), 0};
}

Raster::Raster(const Scene& scene, const Projection& projection, int width, int height,
               const Context& context)
    : scene_(scene),
      projection_(projection),
      samples_(samples_for(scene, width, height)),
      columns_(width * samples_),
      rows_(height * samples_),
      cells_(offset(0, rows_)),
      first_point_{0},
      first_triangle_{0} {
  for (const Part& part : scene.parts) {
    first_point_.push_back(first_point_.back() + part.mesh().raw().point_slots());
    first_triangle_.push_back(first_triangle_.back() + part.model->triangles.size());
  }
  projected_.resize(first_point_.back());
  const auto scale = static_cast<float>(samples_);
  for (std::size_t i = 0; i < scene.parts.size(); ++i) {
    const Part& part = scene.parts[i];
    parallel_for_each<PointIndex>(context, part.mesh().raw(), [&](PointIndex point) {
      const Vec3f p = projection.project(part.position(point));
      projected_[first_point_[i] + point.value] = {(scale * p.x) - 0.5F, (scale * p.y) - 0.5F, p.z};
    });
  }
  // Every band sees all the triangles in order, so the result does not depend on the bands.
  const std::size_t bands = std::clamp<std::size_t>(lane_count(context) / 4, 1, 8);
  parallel_for(
      context, rows_,
      [&](std::size_t first, std::size_t end) {
        draw_band({static_cast<int>(first), static_cast<int>(end)}, context);
      },
      (rows_ + bands - 1) / bands);
}

void Raster::draw_band(Interval band, const Context& context) {
  std::fill(cells_.data() + offset(0, band.first), cells_.data() + offset(0, band.end),
            Sample::of(-std::numeric_limits<float>::infinity(), kNothing));
  std::vector<Large> large;
  TriangleBatch batch(cells_.data(), columns_, band);
  for (std::size_t i = 0; i < scene_.parts.size(); ++i) {
    const Part& part = scene_.parts[i];
    const Vec3f* const points = projected_.data() + first_point_[i];
    const auto& triangles = part.model->triangle_points;
    constexpr std::size_t kBatch = TriangleBatch::kSize;
    for (std::size_t first = 0; first < triangles.size() && !context.cancelled(); first += kBatch) {
      const std::size_t count = std::min(kBatch, triangles.size() - first);
      for (std::size_t n = 0; n < count; ++n) {
        const auto& soon = triangles[std::min(first + n + kBatch, triangles.size() - 1)];
        ARRIS_UNROLL(3)
        for (const PointIndex& point : soon) {
          ARRIS_PREFETCH(&points[point.value]);
        }
        const auto [a, b, c] = triangles[first + n];
        batch.set(n, {points[a.value], points[(part.is_mirrored ? c : b).value],
                      points[(part.is_mirrored ? b : c).value]});
      }
      const auto first_id = static_cast<Id>(2 * (first_triangle_[i] + first));
      for (std::uint64_t left = batch.draw_small(count, first_id); left != 0; left &= left - 1) {
        const int n = std::countr_zero(left);
        const auto [a, b, c] = batch[n];
        if (std::abs(side_of<double>(b, c, a.x, a.y)) > 2 * kLargeArea) [[unlikely]] {
          large.push_back({batch[n], first_id + (2 * n)});
        } else {
          draw_triangle(a, b, c, first_id + (2 * n), band, {0, columns_});
        }
      }
    }
  }
  draw_large(large, band, context);
}

// Nearest first, so that in a deep stack most tiles of most triangles are known to be hidden.
void Raster::draw_large(std::vector<Large>& triangles, Interval band, const Context& context) {
  if (triangles.empty()) {
    return;
  }
  std::ranges::sort(triangles, std::greater{}, [](const Large& t) {
    return t.corners[0].z + t.corners[1].z + t.corners[2].z;
  });
  const int across = (columns_ / kTile) + 1;
  constexpr float kFarthest = -std::numeric_limits<float>::infinity();
  // At each tile's corners, the nearness of a triangle that covers all of it.
  std::vector<std::array<float, 4>> covers(static_cast<std::size_t>(across) * ((rows_ / kTile) + 1),
                                           {kFarthest, kFarthest, kFarthest, kFarthest});
  for (const auto& [corners, id] : triangles) {
    const auto [a, b, c] = corners;
    const int top = ceiling(std::min({a.y, b.y, c.y}), band.first, band.end);
    const int bottom =
        context.cancelled() ? 0 : past(std::max({a.y, b.y, c.y}), band.first, band.end);
    for (int y = top / kTile * kTile; y < bottom; y += kTile) {
      const auto [left, right] = span_between(a, b, c, y, y + kTile);
      for (int x = ceiling(left, 0, columns_) / kTile * kTile; x < past(right, 0, columns_);
           x += kTile) {
        std::array<float, 4>& cover =
            covers[(static_cast<std::size_t>(y / kTile) * across) + (x / kTile)];
        const auto [nearness, is_covered] = over_tile(a, b, c, x, y);
        if (std::ranges::equal(nearness, cover,
                               [](float own, float old) { return own <= old + kSamePlane; })) {
          continue;
        }
        if (is_covered && cover[0] == kFarthest) {
          cover = nearness;
        }
        draw_triangle(a, b, c, id, {std::max(y, band.first), std::min(y + kTile, band.end)},
                      {x, std::min(x + kTile, columns_)});
      }
    }
  }
}

void Raster::draw_triangle(Vec3f a, Vec3f b, Vec3f c, Id id, Interval band, Interval columns) {
  const Interval rows{ceiling(std::min(std::min(a.y, b.y), c.y), band.first, band.end),
                      past(std::max(std::max(a.y, b.y), c.y), band.first, band.end)};
  int first = ceiling(std::min(std::min(a.x, b.x), c.x), columns.first, columns.end);
  int end = past(std::max(std::max(a.x, b.x), c.x), columns.first, columns.end);
  if (rows.first >= rows.end || first >= end) {
    return;
  }
  const double area = side_of<double>(b, c, a.x, a.y);
  if (area == 0) {
    return;
  }
  const bool is_back = area > 0;
  const double inverse_area = 1 / area;
  const float base = a.z - (is_back ? kBackBias : 0);
  Sample discarded{};
  const bool is_wide = end - first > kWidestScan && columns.end - columns.first > kTile;
  for (int y = rows.first; y < rows.end; ++y) {
    if (is_wide) {
      const auto [left, right] = span_of(a, b, c, y);
      first = ceiling(left, columns.first, columns.end);
      end = past(right, columns.first, columns.end);
    }
    Sample* const row = cells_.data() + offset(0, y);
    for (int x = first; x < end; ++x) {
      const double of_a = side_of<double>(b, c, x, y) * inverse_area;
      const double of_b = side_of<double>(c, a, x, y) * inverse_area;
      const double of_c = side_of<double>(a, b, x, y) * inverse_area;
      const auto nearness = static_cast<float>(base + (of_b * (b.z - a.z)) + (of_c * (c.z - a.z)));
      // With triangles the size of a sample, a branch here could not be predicted.
      const int wins = static_cast<int>(std::min(std::min(of_a, of_b), of_c) >= 0) &
                       static_cast<int>(nearness > row[x].nearness());
      const std::array<Sample*, 2> targets = {&discarded, &row[x]};
      *targets[wins] = Sample::of(nearness, id + (is_back ? 1 : 0));
    }
  }
}

Hit Raster::hit_of(Id id) const {
  const std::size_t triangle = id / 2;
  const std::size_t part =
      std::ranges::upper_bound(first_triangle_, triangle) - first_triangle_.begin() - 1;
  return {part, triangle - first_triangle_[part], id % 2 != 0};
}

void Raster::weigh(Hit& hit, Vec2f place) const {
  const auto& points = scene_.parts[hit.part].model->triangle_points[hit.triangle];
  const auto corner = [&](int n) { return projected_[first_point_[hit.part] + points[n].value]; };
  const auto weight = [&](Vec3f own, Vec3f next, Vec3f last) {
    return side_of<double>(next, last, place.x, place.y) * projection_.magnification(own.z);
  };
  const Vec3f a = corner(0);
  const Vec3f b = corner(1);
  const Vec3f c = corner(2);
  const Vec3 weights{weight(a, b, c), weight(b, c, a), weight(c, a, b)};
  if (const double sum = weights.x + weights.y + weights.z; sum != 0) {
    hit.weights = Vec3f::from((1 / sum) * weights);
  }
}

bool Raster::hides(Vec3f projected, float slack) const {
  const auto scale = static_cast<float>(samples_);
  const int right = past((scale * projected.x) - 0.5F, 1, columns_ - 1);
  const int below = past((scale * projected.y) - 0.5F, 1, rows_ - 1);
  // What lies on a slope is no further away than the furthest of the samples round it.
  const Sample* const upper = &cells_[offset(right - 1, below - 1)];
  const Sample* const lower = upper + columns_;
  const float furthest = std::min(std::min(upper[0].nearness(), upper[1].nearness()),
                                  std::min(lower[0].nearness(), lower[1].nearness()));
  return furthest > projected.z + (slack * projection_.pixel_depth()) + kBackBias;
}

}  // namespace arris::view
