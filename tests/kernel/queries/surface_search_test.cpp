#include <arris/surface_search.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <random>

namespace arris::testing {
namespace {

TEST(SurfaceSearch, FindsTheNearestPlaceOnASquareFromAnywhere) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> coordinate(-0.5, 1.5);
  for (std::uint32_t cells = 1; cells < 20; ++cells) {
    const Mesh grid = quad_grid(cells);
    const SurfaceSearch search(grid);
    for (int i = 0; i < 20; ++i) {
      const Vec3 from{coordinate(random), coordinate(random), coordinate(random)};
      const Vec3 expected{std::clamp(from.x, 0.0, 1.0), std::clamp(from.y, 0.0, 1.0), 0};
      const SurfacePoint found = search.nearest(from);
      Vec3 blended;
      for (const auto [corner, weight] : found.corners) {
        blended += weight * grid.raw().position(CornerIndex{corner});
      }
      EXPECT_THAT(blended, IsWithin(1e-12, expected));
      EXPECT_NEAR(found.distance, length(from - expected), 1e-12);
    }
  }
}

TEST(SurfaceSearch, KeepsToItsLimitsAndCopesWithFacesWithoutArea) {
  const SurfaceSearch cube(bare_cube());
  EXPECT_EQ(cube.nearest({0, 0, -3}, [](FaceIndex f) { return f.value == 1; }).distance, 4);
  EXPECT_FALSE(cube.nearest({0, 0, -3}, {}, 1.5).face);
  EXPECT_FALSE(SurfaceSearch(Mesh{}).nearest({}).face);
  EXPECT_EQ(SurfaceSearch(degenerate_square()).nearest({2.75, -1, 0}).position, Vec3(2.75, 0, 0));
}

}  // namespace
}  // namespace arris::testing
