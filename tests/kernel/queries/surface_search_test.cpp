#include <arris/edit.h>
#include <arris/surface_samples.h>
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

TEST(SurfaceSearch, FindsTheFacesInABoxAndNotThoseWhoseBoundsOnlyAre) {
  EXPECT_EQ(SurfaceSearch(quad_grid(10)).overlapping({{0.15, 0.15, 0}, {0.35, 0.25, 1}}).size(),
            6U);
  EXPECT_TRUE(SurfaceSearch(tetrahedron()).overlapping({{0.5, 0.5, 0.5}, {1, 1, 1}}).empty());
}

TEST(SurfaceSearch, TellsInsideFromOutsideEvenPastAHole) {
  Mesh cube = bare_cube();
  remove_face(cube, *cube.faces().begin());
  EXPECT_NEAR(SurfaceSearch(cube).winding_number({}), 5.0 / 6, 0.02);
  const SurfaceSearch sphere(ball(5));
  std::mt19937 random(2);
  std::uniform_real_distribution<double> coordinate(-1.2, 1.2);
  for (int n = 0; n < 200; ++n) {
    const Vec3 at{coordinate(random), coordinate(random), coordinate(random)};
    EXPECT_NEAR(sphere.signed_distance(at), length(at) - 1, 0.003);
    EXPECT_NEAR(sphere.winding_number(1e-1 * at), 1, 0.02);
  }
}

TEST(SurfaceSearch, RefitsAfterAMoveOrAnEditAndLeavesItsCopies) {
  Mesh sphere = ball(3);
  SurfaceSearch search(sphere);
  const SurfaceSearch copy = search;
  std::ranges::for_each(sphere.raw_positions(), [](Vec3& p) { p = (2 * p) + Vec3{10, 0, 0}; });
  search.refit(sphere);
  EXPECT_NEAR(search.first_hit({{}, {1, 0, 0}}).distance, 8, 1e-12);
  EXPECT_NEAR(search.winding_number({10, 0, 0}), 1, 0.02);
  EXPECT_NEAR(copy.first_hit({{}, {1, 0, 0}}).distance, 1, 1e-12);
  sphere.position(poke_face(sphere, *sphere.faces().begin())) = {0, 0, 3};
  search.refit(sphere);
  EXPECT_NEAR(search.nearest({0, 0, 3}).distance, 0, 1e-12);
}

TEST(SampleSurface, SpreadsEvenlyByArea) {
  const Mesh block = l_prism();
  std::vector<double> counts(block.face_count());
  for (const SurfacePoint& place : sample_surface(block, snapshot(block.faces()), 14'000, 4)) {
    ++counts[place.face.value];
    ASSERT_FALSE(place.position.x > 1 + 1e-9 && place.position.y > 1 + 1e-9) << "in the notch";
  }
  for (const Face face : block.faces()) {
    EXPECT_NEAR(counts[face.index().value], 1000 * face_area(block, face), 150);
  }
}

}  // namespace
}  // namespace arris::testing
