// Joins each hole to the outline by a bridge, and clips ears (Eberly, 2002).

#include <arris/measure.h>
#include <arris/polygon_holes.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace arris {
namespace {

using CornerLoop = std::vector<std::uint32_t>;

Vec3 twice_the_area(std::span<const Vec3> corners, const CornerLoop& loop) {
  Vec3 sum;
  for (std::size_t i = 2; i < loop.size(); ++i) {
    sum += cross(corners[loop[i - 1]] - corners[loop[0]], corners[loop[i]] - corners[loop[0]]);
  }
  return sum;
}

/// A counter-clockwise loop in the plane z = 0 that takes in one hole after another.
class BridgedOutline {
 public:
  BridgedOutline(std::span<const Vec3> flat, CornerLoop outline)
      : flat_(flat), loop_(std::move(outline)) {}

  /// The hole starts at its furthest corner along x, and all holes beyond that have joined.
  void join(CornerLoop hole) {
    const std::size_t end = seen_from(flat_[hole.front()]);
    hole.insert(hole.end(), {hole.front(), loop_[end]});
    loop_.insert(loop_.begin() + static_cast<std::ptrdiff_t>(end) + 1, hole.begin(), hole.end());
  }

  [[nodiscard]] const CornerLoop& loop() const { return loop_; }

 private:
  static double left_of(Vec3 a, Vec3 b, Vec3 c) { return cross(b - a, c - a).z; }

  [[nodiscard]] Vec3 at(std::size_t i) const {
    return flat_[loop_[i < loop_.size() ? i : i - loop_.size()]];
  }

  /// Whether the way from a corner to a place starts out inside the outline.
  [[nodiscard]] bool opens_toward(std::size_t i, Vec3 place) const {
    const Vec3 before = at(i + loop_.size() - 1);
    const bool first = left_of(before, at(i), place) >= 0;
    const bool second = left_of(at(i), at(i + 1), place) >= 0;
    return left_of(before, at(i), at(i + 1)) > 0 ? first && second : first || second;
  }

  /// Looks along x for a side, and then for the first corner on the way round to that side's end.
  [[nodiscard]] std::size_t seen_from(Vec3 eye) const {
    Vec3 hit = {Bounds::kInfinity, eye.y, 0};
    std::size_t best = 0;
    for (std::size_t i = 0; i < loop_.size(); ++i) {
      const Vec3 a = at(i);
      const Vec3 b = at(i + 1);
      if (a.y <= eye.y && eye.y <= b.y && a.y < b.y) {
        const double x = b.y == eye.y ? b.x : a.x + ((eye.y - a.y) / (b.y - a.y) * (b.x - a.x));
        if (x >= eye.x && x < hit.x) {
          hit.x = x;
          best = (a.y == eye.y || (b.y != eye.y && a.x > b.x) ? i : i + 1) % loop_.size();
        }
      }
    }
    const Vec3 end = at(best);
    if (end == eye) {
      return best;
    }
    const double way = end.y < eye.y ? -1 : 1;
    std::pair least(Bounds::kInfinity, 0.0);
    for (std::size_t i = 0; i < loop_.size(); ++i) {
      const Vec3 p = at(i);
      const bool is_in_the_way =
          p == end || (p.x > eye.x && p.x <= end.x && way * (p.y - eye.y) >= 0 &&
                       way * left_of(eye, end, p) <= 0 && way * left_of(hit, end, p) >= 0);
      if (is_in_the_way && opens_toward(i, eye)) {
        if (const std::pair own(std::abs(p.y - eye.y) / (p.x - eye.x), p.x); own < least) {
          least = own;
          best = i;
        }
      }
    }
    return best;
  }

  std::span<const Vec3> flat_;
  CornerLoop loop_;
};

}  // namespace

std::vector<CornerTriple> triangulate_with_holes(std::span<const Vec3> corners,
                                                 std::span<const std::uint32_t> loop_sizes) {
  if (std::accumulate(loop_sizes.begin(), loop_sizes.end(), std::size_t{0}) != corners.size()) {
    throw std::invalid_argument("the sizes of a polygon's loops must add up to its corners");
  }
  if (loop_sizes.empty() || loop_sizes.front() < 3) {
    return {};
  }
  std::vector<CornerLoop> loops;
  for (std::uint32_t first = 0; const std::uint32_t size : loop_sizes) {
    if (size >= 3) {
      CornerLoop& loop = loops.emplace_back(size);
      std::iota(loop.begin(), loop.end(), first);
    }
    first += size;
  }
  const Vec3 normal = normalized(twice_the_area(corners, loops.front()));
  const Vec3 u = perpendicular(normal);
  const Vec3 v = cross(normal, u);
  std::vector<Vec3> flat(corners.size());
  std::ranges::transform(corners, flat.begin(), [&](Vec3 corner) {
    return Vec3{dot(corner - corners[0], u), dot(corner - corners[0], v), 0};
  });

  const std::span<CornerLoop> holes = std::span(loops).subspan(1);
  for (CornerLoop& hole : holes) {
    if (twice_the_area(flat, hole).z > 0) {
      std::ranges::reverse(hole);
    }
    std::ranges::rotate(
        hole, std::ranges::max_element(hole, {}, [&](std::uint32_t c) { return flat[c].x; }));
  }
  std::ranges::sort(holes, {}, [&](const CornerLoop& hole) {
    return std::pair(-flat[hole.front()].x, hole.front());
  });
  BridgedOutline outline(flat, loops.front());
  for (const CornerLoop& hole : holes) {
    outline.join(hole);
  }

  std::vector<Vec3> bridged(outline.loop().size());
  std::ranges::transform(outline.loop(), bridged.begin(),
                         [&](std::uint32_t c) { return corners[c]; });
  std::vector<CornerTriple> triangles;
  triangulate_polygon(bridged, triangles);
  for (CornerTriple& triangle : triangles) {
    std::ranges::transform(triangle, triangle.begin(),
                           [&](std::uint32_t n) { return outline.loop()[n]; });
  }
  std::erase_if(triangles,
                [](const CornerTriple& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
  return triangles;
}

}  // namespace arris
