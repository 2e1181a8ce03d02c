#include <arris/operators/displace.h>
#include <arris/operators/normals.h>
#include <arris/operators/weld.h>

#include <map>
#include <numbers>

#include "operators/jobs_on_meshes.h"
#include "support/inspect.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

using attributes::kUv;

TEST(Displace, MovesAWeldedCubesCornersAlongTheirDiagonals) {
  Mesh cube = read_case("displace_split_cube.obj");
  Mesh torn = cube;
  EXPECT_EQ(displace(torn, {.amount = 0.1})->warnings.size(), 1U);
  const Mesh before = cube;
  const Remap remap = weld(cube)->remap;
  EXPECT_TRUE(displace(cube, {.amount = 0.8660254038})->warnings.empty());
  EXPECT_THAT(cube, IsClosed());
  EXPECT_EQ(cube.point_count(), 8U);
  EXPECT_NEAR(area(cube), 54, 5e-5);
  EXPECT_NEAR(volume(cube), 27, 2e-5);
  for (const Corner c : before.corners()) {
    EXPECT_EQ(value_of(cube, kUv, remap(c)), value_of(before, kUv, c));
  }
}

TEST(Displace, AppliesAmountBiasAndBand) {
  Mesh grid = quad_grid(4);
  const HeightFunction ramp = [](Vec3 position, Vec3 /*normal*/) { return position.x; };
  ASSERT_OK(displace(grid, ramp, {.amount = 2, .bias = -0.5, .band = Band{0.25, 0.5}}));
  for (const Point p : grid.points()) {
    const Vec3 at = grid.position(p);
    EXPECT_NEAR(at.z, at.x == 0.25 || at.x == 0.5 ? 1.5 : -0.5, 1e-6);
  }
}

TEST(Displace, SamplesAnImageByUvOrFromThreeSides) {
  const Image stripes{2, 1, 1, {65535, 0}};
  Mesh by_uv = quad_grid(4);
  Mesh by_axes = by_uv;
  by_axes.remove_attribute(by_axes.find_attribute(kUv));
  EXPECT_THAT(displace(by_axes, HeightMap{stripes}, {.amount = 1}), HasError("no UVs"));
  ASSERT_OK(
      displace(by_uv, HeightMap{stripes, MapProjection::uv, {}, MapEdges::repeat}, {.amount = 1}));
  ASSERT_OK(displace(by_axes, HeightMap{stripes, MapProjection::triplanar, 1}, {.amount = 1}));
  for (const Point p : by_uv.points()) {
    const double x = by_uv.position(p).x;
    EXPECT_NEAR(by_uv.position(p).z, 0.5 + (0.5 * std::sin(2 * std::numbers::pi * x)), 1e-6);
    EXPECT_THAT(by_axes.position(p), IsWithin(1e-6, by_uv.position(p)));
  }
}

TEST(Displace, RecomputesOrKeepsShadingNormals) {
  for (const StaleNormals mode : {StaleNormals::recompute, StaleNormals::keep}) {
    Mesh grid = quad_grid(2);
    ASSERT_OK(normals(grid));
    ASSERT_OK(displace(grid, [](Vec3 p, Vec3 /*normal*/) { return p.x; },
                       {.amount = 1, .normals = mode}));
    EXPECT_THAT(value_of(grid, attributes::kNormal, *grid.corners().begin()),
                IsWithin(1e-6, normalized(Vec3{mode == StaleNormals::keep ? 0.0 : -1.0, 0, 1})));
  }
}

TEST(Displace, MovesNothingIfAHeightIsNotANumber) {
  Mesh ball = testing::ball(1);
  ASSERT_OK(normals(ball));
  const Mesh before = ball;
  EXPECT_THAT(displace(ball, [](Vec3 p, Vec3 /*normal*/) { return std::sqrt(p.x); }, {.amount = 1}),
              HasError("not a finite number"));
  EXPECT_THAT(displace(ball, Fbm{.octaves = 0}, {.amount = 1}), HasError("octaves"));
  EXPECT_THAT(displace(ball, Fbm{.frequency = -1}, {.amount = 1}), HasError("frequency"));
  EXPECT_THAT(ball, IsIdenticalTo(before));
}

TEST(Displace, UsesTheNoiseThatCallersCanSample) {
  Mesh grid = quad_grid(20);
  const Fbm noise{.frequency = 3, .seed = 9};
  ASSERT_OK(displace(grid, noise, {.amount = 1}));
  for (const Point p : grid.points()) {
    const Vec3 at = grid.position(p);
    EXPECT_EQ(at.z, noise({at.x, at.y, 0}));
  }
}

TEST(Displace, AMapDoesNotBleedRoundTheUnitSquare) {
  Workshop shop;
  const auto heights = [&](const std::string& more) {
    const Mesh strip =
        shop.run(fault_file("heightmap_border_bleed.obj"), "obj",
                 {"displace:amount=1:map=" + fault_file("heightmap_border_bleed.png").string() +
                  more})
            .mesh;
    std::map<double, double> by_x;
    for (const Point point : strip.points()) {
      by_x[strip.position(point).x] = strip.position(point).z;
    }
    std::vector<double> row;
    row.reserve(by_x.size());
    for (const auto& [x, z] : by_x) {
      row.push_back(z);
    }
    return row;
  };
  EXPECT_THAT(heights(""), ::testing::ElementsAre(0, 0, 0.5, 1, 1));
  EXPECT_THAT(heights(":edges=repeat"), ::testing::ElementsAre(0.5, 0, 0.5, 1, 0.5));
}

TEST(Displace, ItsAdviceToWeldHelps) {
  SKIP_WITHOUT_MESHES();
  Workshop shop;
  const std::filesystem::path floor = scene_file("floor_wood_large.glb");
  const char* const displace = "displace:noise=fbm:amount=1%";
  EXPECT_THAT(shop.run(floor, "glb", {"weld", "subdivide:max-edge=2%", displace}).warnings,
              ::testing::HasSubstr("weld again just before this step"));
  EXPECT_EQ(shop.run(floor, "glb", {"weld", "subdivide:max-edge=2%", "weld", displace}).warnings,
            "");
}

TEST(Displace, ASixteenBitTerrainHasNoCliffAtItsRim) {
  Image ramp{256, 1, 1};
  for (std::uint16_t column = 0; column < 256; ++column) {
    ramp.samples.push_back(static_cast<std::uint16_t>(column * 257));
  }
  Mesh terrain = quad_grid(16);
  ASSERT_OK(displace(terrain, HeightMap{ramp}, {.amount = 1}));
  for (const Point point : terrain.points()) {
    EXPECT_NEAR(terrain.position(point).z, terrain.position(point).x, 0.003);
  }
}

}  // namespace
}  // namespace arris::testing
