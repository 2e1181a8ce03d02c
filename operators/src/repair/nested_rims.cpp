#include "repair/nested_rims.h"

#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/polygon_holes.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

namespace arris::detail {
namespace {

/// A rim's plane.
class RimPlane {
 public:
  RimPlane(RawMesh raw, const Rim& rim) : raw_(raw) {
    const Vec3 first = raw.position(rim.front());
    for (std::size_t i = 0; i < rim.size(); ++i) {
      const Vec3 offset = raw.position(rim[i]) - first;
      area += cross(offset, raw.position(rim[(i + 1) % rim.size()]) - first) / 2;
      center += offset;
      box.add(raw.position(rim[i]));
    }
    center = first + (center / static_cast<double>(rim.size()));
    normal = normalized(area);
    u_ = perpendicular(normal);
    v_ = cross(normal, u_);
  }

  /// In the plane as x and y, and the height above it as z.
  [[nodiscard]] Vec3 place(PointIndex p) const {
    const Vec3 offset = raw_.position(p) - center;
    return {dot(offset, u_), dot(offset, v_), dot(offset, normal)};
  }

  [[nodiscard]] double furthest(const Rim& rim) const {
    double height = 0;
    for (const PointIndex p : rim) {
      height = std::max(height, std::abs(place(p).z));
    }
    return height;
  }

  Vec3 area;
  Vec3 normal;
  Vec3 center;
  Bounds box;

 private:
  RawMesh raw_;
  Vec3 u_;
  Vec3 v_;
};

/// Positive if `c` is left of the line from `a` to `b`.
double left_of(Vec3 a, Vec3 b, Vec3 c) { return cross(b - a, c - a).z; }

bool surrounds(const RimPlane& plane, const Rim& rim, PointIndex point) {
  const Vec3 p = plane.place(point);
  bool is_inside = false;
  Vec3 a = plane.place(rim.back());
  for (const PointIndex next : rim) {
    const Vec3 b = plane.place(next);
    is_inside ^= (a.y > p.y) != (b.y > p.y) && (left_of(a, b, p) > 0) == (b.y > a.y);
    a = b;
  }
  return is_inside;
}

/// Whether the faces along a rim stand off its plane, as a wall does, and do not lie in it.
bool is_end_of_wall(RawMesh raw, const Rim& rim, Vec3 normal) {
  constexpr double kSteepCosine = 0.7;
  double lean = 0;
  for (std::size_t i = 0; i < rim.size(); ++i) {
    const FaceIndex face = raw.face(find_half_edge(raw, rim[(i + 1) % rim.size()], rim[i]));
    lean += face ? dot(normalized(vector_area(raw, face)), normal) : 0;
  }
  return lean < kSteepCosine * static_cast<double>(rim.size());
}

using Side = std::pair<PointIndex, PointIndex>;

void add_sides(std::span<const PointIndex> loop, std::vector<Side>& sides) {
  for (std::size_t i = 0; i < loop.size(); ++i) {
    sides.emplace_back(loop[i], loop[(i + 1) % loop.size()]);
  }
}

/// Whether a patch has each side of the rims once, and its other sides pair up as new edges.
bool closes_exactly(RawMesh raw, std::vector<Side>& sides, std::vector<Side>& rim_sides) {
  std::ranges::sort(sides);
  std::ranges::sort(rim_sides);
  return std::ranges::adjacent_find(sides) == sides.end() &&
         std::ranges::includes(sides, rim_sides) &&
         std::ranges::all_of(sides, [&](const Side& side) {
           const bool is_paired = std::ranges::binary_search(sides, Side{side.second, side.first});
           return std::ranges::binary_search(rim_sides, side)
                      ? !is_paired
                      : is_paired && !find_half_edge(raw, side.first, side.second);
         });
}

}  // namespace

std::vector<std::vector<std::size_t>> find_inner_rims(RawMesh raw, std::span<const Rim> rims) {
  // How far off the plane an inner rim may lie, as a share of the outer one's size.
  constexpr double kSlack = 0.01;
  std::vector<RimPlane> planes;
  planes.reserve(rims.size());
  for (const Rim& rim : rims) {
    planes.emplace_back(raw, rim);
  }
  std::vector<std::size_t> by_x(rims.size());
  std::iota(by_x.begin(), by_x.end(), 0);
  std::vector<std::size_t> largest_first = by_x;
  const auto x_of = [&](std::size_t i) { return planes[i].center.x; };
  const auto size_of = [&](std::size_t i) { return squared_length(planes[i].area); };
  std::ranges::sort(by_x, {}, [&](std::size_t n) { return std::pair(x_of(n), n); });
  std::ranges::sort(largest_first, {}, [&](std::size_t n) { return std::pair(-size_of(n), n); });

  std::vector<std::optional<std::size_t>> around(rims.size());
  std::vector<std::vector<std::size_t>> inner(rims.size());
  std::vector<bool> is_inner(rims.size());
  for (const std::size_t i : largest_first) {
    const RimPlane& plane = planes[i];
    if (const auto outer = around[i]; outer && !is_inner[*outer] &&
                                      dot(plane.normal, planes[*outer].normal) < 0 &&
                                      is_end_of_wall(raw, rims[i], plane.normal)) {
      is_inner[i] = true;
      inner[*outer].push_back(i);
    }
    const double slack = (kSlack * plane.box.diagonal()) +
                         std::min(plane.furthest(rims[i]), 4 * kSlack * plane.box.diagonal());
    for (auto j = std::ranges::lower_bound(by_x, plane.box.min.x - slack, {}, x_of);
         j != by_x.end() && x_of(*j) <= plane.box.max.x + slack; ++j) {
      if (length(planes[*j].center - plane.center) < plane.box.diagonal() &&
          size_of(*j) < size_of(i) && plane.furthest(rims[*j]) <= slack &&
          std::ranges::all_of(rims[*j],
                              [&](PointIndex p) { return surrounds(plane, rims[i], p); })) {
        around[*j] = i;
      }
    }
  }
  return inner;
}

std::vector<PointTriple> plan_ring(RawMesh raw, const Rim& outer, const std::vector<Rim>& inner) {
  Rim points = outer;
  std::vector<std::uint32_t> sizes = {static_cast<std::uint32_t>(outer.size())};
  for (const Rim& rim : inner) {
    points.insert(points.end(), rim.begin(), rim.end());
    sizes.push_back(static_cast<std::uint32_t>(rim.size()));
  }
  std::vector<Vec3> corners(points.size());
  std::ranges::transform(points, corners.begin(), [&](PointIndex p) { return raw.position(p); });
  std::vector<PointTriple> triangles;
  std::vector<Side> sides;
  for (const auto& [a, b, c] : triangulate_with_holes(corners, sizes)) {
    if (points[a] != points[b] && points[b] != points[c] && points[c] != points[a]) {
      add_sides(triangles.emplace_back(PointTriple{points[a], points[b], points[c]}), sides);
    }
  }
  std::vector<Side> rim_sides;
  add_sides(outer, rim_sides);
  std::ranges::for_each(inner, [&](const Rim& rim) { add_sides(rim, rim_sides); });
  return closes_exactly(raw, sides, rim_sides) ? triangles : std::vector<PointTriple>{};
}

}  // namespace arris::detail
