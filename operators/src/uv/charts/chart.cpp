#include "uv/charts/chart.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <arris/parallel.h>
#include <arris/uv_layout.h>

#include <atomic>
#include <numeric>

namespace arris::uv {
namespace {

/// Where the border must be looked at in pairs.
struct BorderSegment {
  /// Along a slanting line, so that straight borders do not all start at once.
  double start;
  double end;
  Box2 box;
  std::uint32_t side;
};

/// Whether two sides that share no vertex cross, or come too near.
bool clash(const Surface& surface, const Chart& chart, std::array<std::uint32_t, 2> sides,
           double clearance) {
  constexpr double kApartOnSurface = 4;
  bool may_cross = true;
  for (const auto& [own, other] : {sides, {sides[1], sides[0]}}) {
    const Vec2 a = chart.uv(own);
    const Vec2 b = chart.uv(next_side(own));
    may_cross =
        may_cross &&
        cross(b - a, chart.uv(other) - a) * cross(b - a, chart.uv(next_side(other)) - a) < 0;
    for (const std::uint32_t end : {other, next_side(other)}) {
      const double along = nearest_along(a, b, chart.uv(end));
      const double gap = length(a + (along * (b - a)) - chart.uv(end));
      if (gap < surface.least_width / 8) {
        return true;
      }
      if (gap < clearance) {
        const Vec3 from = surface.origin(chart.surface_side(own));
        const Vec3 to = surface.origin(chart.surface_side(next_side(own)));
        if (length(from + (along * (to - from)) - surface.origin(chart.surface_side(end))) >
            kApartOnSurface * clearance) {
          return true;
        }
      }
    }
  }
  return may_cross;
}

/// Whether the faces round some vertex overlap. Round a small hole, no two sides need cross for
/// that.
bool winds_over_itself(const Chart& chart) {
  std::vector<std::uint32_t> last_at(chart.uvs.size(), kNone);
  std::vector<std::uint32_t> before(chart.border.size());
  for (std::uint32_t n = 0; n < chart.border.size(); ++n) {
    before[n] = std::exchange(last_at[chart.vertex(chart.border[n])], n);
  }
  for (std::uint32_t side = 0; side < 3 * chart.size(); ++side) {
    for (std::uint32_t n = last_at[chart.vertex(side)]; n != kNone; n = before[n]) {
      const Vec2 at = chart.uv(side);
      const Vec2 way = chart.uv(next_side(chart.border[n])) - at;
      if (chart.border[n] != side && cross(chart.uv(next_side(side)) - at, way) >= 0 &&
          cross(way, chart.uv(next_side(next_side(side))) - at) > 0) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

Chart join_faces(const Surface& surface, std::span<const std::uint32_t> faces) {
  Chart chart;
  absl::flat_hash_map<std::uint32_t, std::uint32_t> numbers(faces.size());
  for (const std::uint32_t face : faces) {
    for (auto t = surface.faces[face].first_triangle; t < surface.faces[face].end_triangle; ++t) {
      const Surface::Triangle& triangle = surface.triangles[t];
      std::array<std::uint32_t, 3>& corners = chart.corners.emplace_back();
      for (std::uint32_t k = 0; k < 3; ++k) {
        corners[k] = numbers.try_emplace(triangle.vertices[k], numbers.size()).first->second;
        if (triangle.across[k] == kNone ||
            !std::ranges::binary_search(faces, surface.triangles[triangle.across[k] / 3].face)) {
          chart.border.push_back((3 * chart.size()) + k);
        }
      }
      chart.triangles.push_back(t);
    }
  }
  chart.uvs.resize(numbers.size());
  return chart;
}

std::vector<FaceList> connected_groups(const Surface& surface,
                                       std::span<const std::uint32_t> faces) {
  absl::flat_hash_set<std::uint32_t> left(faces.begin(), faces.end());
  std::vector<FaceList> groups;
  for (const std::uint32_t first : faces) {
    if (left.erase(first) == 0) {
      continue;
    }
    FaceList& group = groups.emplace_back(1, first);
    for (std::size_t n = 0; n < group.size(); ++n) {
      const Surface::Polygon& face = surface.faces[group[n]];
      for (std::uint32_t side = 3 * face.first_triangle; side < 3 * face.end_triangle; ++side) {
        if (const std::uint32_t other = surface.across(side);
            other != kNone && left.erase(surface.triangles[other / 3].face) > 0) {
          group.push_back(surface.triangles[other / 3].face);
        }
      }
    }
    std::ranges::sort(group);
  }
  return groups;
}

std::vector<FaceList> connected_groups(const Surface& surface) {
  FaceList all(surface.faces.size());
  std::iota(all.begin(), all.end(), 0);
  return connected_groups(surface, all);
}

std::vector<Chart> old_charts(const Surface& surface, std::span<const PlacedMesh> meshes,
                              std::uint32_t set) {
  // UVs that are nearly a line would otherwise be scaled beyond any atlas.
  constexpr double kMostLengthening = 4;

  std::vector<Chart> charts;
  for (const FaceList& group : connected_groups(surface)) {
    Chart& chart = charts.emplace_back(join_faces(surface, group));
    const auto uvs = old_uvs(*meshes[surface.faces[group[0]].mesh].mesh, set);
    double area = 0;
    double uv_area = 0;
    double perimeters = 0;
    double uv_perimeters = 0;
    for (std::uint32_t side = 0; side < 3 * chart.size() && !uvs.empty(); ++side) {
      const Vec2 uv =
          Vec2::from(uvs[surface.triangles[chart.triangles[side / 3]].corners[side % 3]]);
      chart.uvs[chart.vertex(side)] = std::isfinite(uv.x + uv.y) ? uv : Vec2{};
    }
    for (std::uint32_t n = 0; n < chart.size(); ++n) {
      const double own = surface.shapes[chart.triangles[n]].area;
      area += own;
      uv_area += own * std::abs(chart.jacobian(surface, n).determinant());
      for (std::uint32_t side = 3 * n; side < 3 * (n + 1); ++side) {
        perimeters += surface.side_length(chart.surface_side(side));
        uv_perimeters += length(chart.uv(next_side(side)) - chart.uv(side));
      }
    }
    const double scale = uv_perimeters > 0 ? std::min(std::sqrt(area / uv_area),
                                                      kMostLengthening * perimeters / uv_perimeters)
                                           : 0;
    for (const Vec2 first = chart.uvs[0]; Vec2 & uv : chart.uvs) {
      uv = scale * (uv - first);
    }
  }
  return charts;
}

Distortion::Distortion(const Surface& surface, const Chart& chart) {
  const double least_height = surface.least_width / 4;
  for (std::uint32_t n = 0; n < chart.size(); ++n) {
    const RestShape& shape = surface.shapes[chart.triangles[n]];
    const Jacobian j = chart.jacobian(surface, n);
    const double det = j.determinant();
    const double norm = j.squared_norm();
    area += shape.area;
    uv_area += shape.area * det;
    squares += shape.area * norm / (2 * det * det);
    // The squared singular values are the roots of s² - norm s + det².
    const bool is_warped = norm > 8 || norm < 0.5 || 16 - (4 * norm) + (det * det) < 0 ||
                           1 - (4 * norm) + (16 * det * det) < 0;
    warped_area += is_warped ? shape.area : 0;
    is_folded = is_folded || !(det > least_height * shape.per_height * std::sqrt(norm / 2));
  }
}

Extent extent_of(const Chart& chart, std::span<const std::uint32_t> border) {
  constexpr std::array<Vec2, 4> kTurns = {
      {{1, 0}, {0.92, 0.3919}, {0.7071, 0.7071}, {0.3919, 0.92}}};
  std::array<Box2, kTurns.size()> boxes;
  for (const std::uint32_t side : border) {
    for (std::size_t n = 0; n < kTurns.size(); ++n) {
      boxes[n].add(turned(chart.uv(side), kTurns[n]));
    }
  }
  Extent extent;
  for (const Box2& box : boxes) {
    const auto [width, height] = box.size();
    extent = {std::max({extent.longest, width, height}), std::min(extent.box_area, width * height)};
  }
  return extent;
}

bool is_within(const Distortion& distortion, const Limits& limits) {
  return !distortion.is_folded && distortion.stretch() <= limits.stretch &&
         distortion.warped_area < std::max(1e-3, limits.stretch - 1.1) * distortion.area;
}

bool has_clear_border(const Surface& surface, const Chart& chart, const Box2& within,
                      double clearance) {
  constexpr Vec2 kSlant = {0.96, 0.28};
  const double reach = std::max(clearance, surface.least_width);
  std::vector<BorderSegment> segments;
  for (const std::uint32_t side : chart.border) {
    const Vec2 a = chart.uv(side);
    const Vec2 b = chart.uv(next_side(side));
    Box2 box{a, a};
    box.add(b);
    if (box.grown(reach).touches(within)) {
      const auto [start, end] = std::minmax({dot(a, kSlant), dot(b, kSlant)});
      segments.push_back({start, end + reach, box.grown(reach / 2), side});
    }
  }
  std::ranges::sort(segments, {}, &BorderSegment::start);
  for (auto own = segments.begin(); own != segments.end(); ++own) {
    const std::array ends = {chart.vertex(own->side), chart.vertex(next_side(own->side))};
    const auto is_end = [&](std::uint32_t side) {
      return chart.vertex(side) == ends[0] || chart.vertex(side) == ends[1];
    };
    for (auto other = own + 1; other != segments.end() && other->start <= own->end; ++other) {
      if (own->box.touches(other->box) && !is_end(other->side) && !is_end(next_side(other->side)) &&
          clash(surface, chart, {own->side, other->side}, clearance)) {
        return false;
      }
    }
  }
  return !winds_over_itself(chart);
}

bool is_acceptable(const Surface& surface, const Chart& chart, const Limits& limits) {
  constexpr double kAll = Bounds::kInfinity;
  return is_within(Distortion(surface, chart), limits) &&
         has_clear_border(surface, chart, {{-kAll, -kAll}, {kAll, kAll}}, limits.clearance);
}

bool folds_or_overlaps(const Surface& surface, const Chart& chart) {
  std::vector<std::array<Vec2f, 3>> triangles;
  for (std::uint32_t n = 0; n < chart.size(); ++n) {
    if (surface.shapes[chart.triangles[n]].per_height * surface.least_width < 0.5) {
      triangles.push_back(chart.in_floats(n));
      if (chart.jacobian(surface, n).determinant() == 0) {
        return true;
      }
    }
  }
  return !overlapping_triangles(triangles, {.threads = 1}).value().empty();
}

void for_each_job(const Context& context, std::span<const std::size_t> sizes,
                  const std::function<void(std::size_t)>& work) {
  std::vector<std::size_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](std::size_t n) { return sizes[n]; });
  std::atomic<std::size_t> next = 0;
  parallel_for(
      context, order.size(),
      [&](std::size_t /*begin*/, std::size_t /*end*/) {
        if (!context.cancelled()) {
          work(order[next++]);
        }
      },
      1);
}

}  // namespace arris::uv
