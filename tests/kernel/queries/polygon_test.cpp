#include <arris/polygon.h>
#include <arris/testing/matchers.h>

#include <algorithm>
#include <numbers>
#include <random>

namespace arris::testing {
namespace {

TEST(Polygon, TrianglesCoverRandomStarsExactly) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> radius(0.1, 1);
  for (const int size : {4, 5, 9, 40, 700}) {
    std::vector<Vec3> star;
    for (int i = 0; i < size; ++i) {
      const double turn = 2 * std::numbers::pi * i / size;
      star.push_back(radius(random) * Vec3{0, std::cos(turn), std::sin(turn)});
    }
    double expected = 0;
    for (int i = 0; i < size; ++i) {
      expected += cross(star[i], star[(i + 1) % size]).x;
    }
    std::vector<CornerTriple> triangles;
    triangulate_polygon(star, triangles);
    ASSERT_EQ(triangles.size(), star.size() - 2);
    double covered = 0;
    for (const auto& [a, b, c] : triangles) {
      covered += length(cross(star[b] - star[a], star[c] - star[a]));
    }
    EXPECT_NEAR(covered, expected, 1e-12) << size;
  }
}

}  // namespace
}  // namespace arris::testing
