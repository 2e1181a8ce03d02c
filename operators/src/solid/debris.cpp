#include "solid/debris.h"

namespace arris::solid {

Debris find_debris(const Soup& soup, const SideRings& rings, const DebrisLimits& limits) {
  struct Part {
    Bounds box;
    double volume = 0;
    double area = 0;
    bool is_sheet = false;
  };
  const Groups groups = flood(soup.size(), [&](std::uint32_t side) { return rings.next[side]; });
  std::vector<Part> parts(groups.size());
  double largest = 0;
  for (std::size_t n = 0; n < parts.size(); ++n) {
    Part& part = parts[n];
    const Vec3 origin = soup.corners(groups[n].front())[0];
    for (const std::uint32_t t : groups[n]) {
      const auto [a, b, c] = soup.corners(t);
      const Vec3 normal = cross(b - a, c - a);
      part.box.add(a);
      part.box.add(b);
      part.box.add(c);
      part.volume += dot(a - origin, normal) / 6;
      part.area += length(normal) / 2;
      part.is_sheet = part.is_sheet || soup.origins[t].is_open || soup.origins[t].is_backed;
    }
    largest = std::max(largest, part.box.diagonal());
  }
  const double least_thickness = std::max(limits.thickness, limits.thickness_share * largest);
  Debris debris{0, std::vector<bool>(soup.size())};
  for (std::size_t n = 0; n < parts.size(); ++n) {
    const Part& part = parts[n];
    const double size = part.box.diagonal();
    const double rounding = 1e-15 * size * size * size;
    if (!part.is_sheet && (2 * std::abs(part.volume) <= (least_thickness * part.area) + rounding ||
                           size < limits.size_share * largest)) {
      ++debris.parts;
      for (const std::uint32_t t : groups[n]) {
        debris.has_triangle[t] = true;
      }
    }
  }
  return debris;
}

}  // namespace arris::solid
