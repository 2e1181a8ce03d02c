#include <arris/polygon_holes.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <numbers>
#include <random>

namespace arris::testing {
namespace {

TEST(TriangulateWithHoles, CoversAPlateButNotItsHoles) {
  std::mt19937 random(6);
  std::uniform_real_distribution<double> radius(0.1, 0.45);
  for (std::uint32_t holes = 0; holes <= 25; ++holes) {
    std::vector<Vec3> corners = {{0, 0, 0}, {5, 0, 0}, {5, 5, 0}, {0, 5, 0}};
    std::vector<std::uint32_t> sizes = {4};
    double expected = 25;
    for (std::uint32_t hole = 0; hole < holes; ++hole) {
      const std::uint32_t sides = sizes.emplace_back(4 + (hole % 7));
      const Vec3 center{0.5 + (hole % 5), 0.5 + std::floor(hole / 5.0), 0};
      const std::size_t first = corners.size();
      for (std::uint32_t n = 0; n < sides; ++n) {
        const double turn = (hole % 2 == 0 ? 2 : -2) * std::numbers::pi * n / sides;
        corners.push_back(center + (radius(random) * Vec3{std::cos(turn), std::sin(turn), 0}));
      }
      for (std::uint32_t n = 0; n < sides; ++n) {
        expected -= length(cross(corners[first + n] - center,
                                 corners[first + ((n + 1) % sides)] - center)) /
                    2;
      }
    }
    const std::vector<CornerTriple> triangles = triangulate_with_holes(corners, sizes);
    EXPECT_EQ(triangles.size(), corners.size() + (std::size_t{2} * holes) - 2);
    double covered = 0;
    for (const auto [a, b, c] : triangles) {
      covered += length(cross(corners[b] - corners[a], corners[c] - corners[a])) / 2;
    }
    EXPECT_NEAR(covered, expected, 1e-9) << holes;
  }
}

}  // namespace
}  // namespace arris::testing
