#include "solid/swell.h"

#include <algorithm>
#include <random>

namespace arris::solid {

void swell(Soup& soup, const PointFlags& points, double least, double most, std::uint32_t seed) {
  std::vector<Vec3> normals(points.size());
  std::vector<double> steps(points.size(), most);
  for (std::uint32_t side = 0; side < 3 * soup.size(); ++side) {
    if (const std::uint32_t point = soup.tail(side); points[point] != 0) {
      const Vec3 u = soup.positions[soup.head(side)] - soup.positions[point];
      const Vec3 v = soup.positions[soup.apex(side)] - soup.positions[point];
      // It rises with the angle, and unlike that needs nothing that differs between C libraries.
      const double weight = length(normalized(u) - normalized(v));
      normals[point] += weight * normalized(cross(u, v));
      steps[point] = std::min(steps[point], std::max(length(u) / 10, least));
    }
  }
  std::minstd_rand random(seed + 1);
  const auto aside = [&] {
    return (static_cast<double>(random()) / std::minstd_rand::max()) - 0.5;
  };
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (points[point] != 0) {
      soup.positions[point] += steps[point] * ((0.75 * normalized(normals[point])) +
                                               (0.25 * Vec3{aside(), aside(), aside()}));
    }
  }
}

}  // namespace arris::solid
