#include <arris/components.h>
#include <arris/operators/hollow.h>
#include <arris/surface_samples.h>
#include <arris/surface_search.h>

#include "operators/jobs_on_meshes.h"
#include "operators/solids.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

/// The least distance from the faces that hollowing added to the old surface.
double thinnest_wall(const Mesh& solid, const Mesh& hollowed) {
  const SurfaceSearch outside(solid);
  std::vector<Face> inner = snapshot(hollowed.faces());
  std::erase_if(inner, [&](Face face) { return solid.contains(face); });
  double least = Bounds::kInfinity;
  for (const SurfacePoint& sample : sample_surface(hollowed, inner, 20'000)) {
    least = std::min(least, -outside.signed_distance(sample.position));
  }
  return least;
}

TEST(Hollow, LeavesAWallOfTheThicknessRoundConvexAndConcaveEdges) {
  for (const Mesh& solid :
       {bare_cube(), l_prism(), combined(subtract, ball(3), {block({0, -0.1, -2}, {2, 0.1, 2})})}) {
    Mesh mesh = solid;
    ASSERT_OK(hollow(mesh, {.thickness = 0.15}));
    EXPECT_TRUE(passes_solid_check(mesh));
    EXPECT_EQ(components(mesh).count, 2);
    EXPECT_THAT(thinnest_wall(solid, mesh) / 0.15,
                ::testing::AllOf(::testing::Ge(0.9), ::testing::Le(1.01)));
  }
}

TEST(Hollow, TakesOutTheRightVolumeAndCarriesMaterialsInside) {
  Mesh cube = seamed_cube();
  ASSERT_OK(hollow(cube, {.thickness = 0.2}));
  EXPECT_NEAR((8 - volume(cube)) / std::pow(1.6, 3), 1, 0.02);
  EXPECT_TRUE(passes_solid_check(cube));
  for (const Face face : cube.faces()) {
    EXPECT_GE(cube.raw_values(attributes::kMaterial)[face.index()], 0);
  }
}

TEST(Hollow, LeavesAThinPartWholeAndRefusesAWallTooThinToMake) {
  const Mesh plate = block({}, {2, 2, 0.25});
  Mesh mesh = plate;
  EXPECT_THAT(hollow(mesh, {.thickness = 0.2})->warnings,
              ::testing::Contains(::testing::HasSubstr("nowhere thick enough")));
  EXPECT_THAT(hollow(mesh, {.thickness = 1e-9}), HasError("max-faces"));
  EXPECT_THAT(hollow(mesh, {}), HasError("thickness"));
  EXPECT_THAT(mesh, IsIdenticalTo(plate));
}

TEST(Hollow, TakesWholeSelectedPartsWhateverTheirWeights) {
  const Mesh pair = side_by_side(bare_cube(), block({3, -1, -1}, {5, 1, 1}));
  const Mesh hollowed =
      after(pair, {"select:box=-1.5,-2,-2,1.5,2,2:falloff=1", "hollow:thickness=0.4"});
  EXPECT_NEAR((16 - volume(hollowed)) / std::pow(1.2, 3), 1, 0.06);
  EXPECT_THAT(status_of_steps({.meshes = {{"pair", pair}}},
                              {"select:facing=0,1,0", "hollow:thickness=0.4"}),
              HasError("select whole parts"));
}

TEST(Hollow, KeepsTheWallOfAMachinedPart) {
  SKIP_WITHOUT_MESHES();
  const Mesh part = read_mesh(meshes_dir() / "featuretype.STL").value();
  Mesh solid = part;
  ASSERT_OK(hollow(solid, {.thickness = 100}));
  Mesh mesh = solid;
  ASSERT_OK(hollow(mesh, {.thickness = 0.2}));
  EXPECT_TRUE(passes_solid_check(mesh));
  EXPECT_THAT(thinnest_wall(solid, mesh) / 0.2,
              ::testing::AllOf(::testing::Ge(0.9), ::testing::Le(1.01)));
}

}  // namespace
}  // namespace arris::testing
