#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/operators/bevel.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "operators/surface_checks.h"
#include "operators/surfaces.h"
#include "support/paths.h"

namespace arris::testing {
namespace {

TEST(Bevel, ChamfersACube) {
  constexpr double kWidth = 0.25;
  constexpr double kSide = 2 - (2 * kWidth);
  Mesh cube = after(seamed_cube(), {"tangents"});
  EXPECT_EQ(made(bevel(cube, {.width = kWidth})).count("edges_bevelled"), 12U);
  EXPECT_THAT(cube, IsClosed());
  EXPECT_EQ(cube.face_count(), 6U + 12U + 8U);
  // A core, six slabs, twelve prisms and eight tetrahedra.
  EXPECT_NEAR(volume(cube),
              std::pow(kSide, 3) + (6 * kSide * kSide * kWidth) + (6 * kSide * kWidth * kWidth) +
                  (8 * std::pow(kWidth, 3) / 6),
              1e-9);
  EXPECT_TRUE(has_sound_frames(cube));
}

TEST(Bevel, RoundsACubeTowardsOneSweptByABall) {
  Mesh cube = bare_cube();
  ASSERT_OK(bevel(cube, {.width = 0.5, .segments = 12}));
  EXPECT_THAT(cube, IsClosed());
  EXPECT_NEAR(volume(cube), 1 + 3 + (3 * pi * 0.25) + (pi / 6), 0.02);
}

TEST(Bevel, IsWiderThanTheFlatFacesInItsWay) {
  for (const char* step : {"bevel:width=0.5", "bevel:width=0.5:segments=4"}) {
    EXPECT_NEAR(volume(after(bare_cube(), {"subdivide:max-edge=0.3", step})),
                volume(after(bare_cube(), {step})), 1e-3);
  }
}

TEST(Bevel, TakesFlaggedEdgesHoweverLittleTheyBend) {
  Mesh cube = bare_cube();
  cube.value(cube.add_attribute(attributes::kSharp), *cube.edges().begin()) = true;
  EXPECT_EQ(made(bevel(cube, {.width = 0.5, .angle = degrees(180)})).count("edges_bevelled"), 1U);
  EXPECT_THAT(cube, IsClosed());
  EXPECT_NEAR(volume(cube), 8 - (2 * 0.125), 1e-9);
}

TEST(Bevel, NarrowsAWidthThatDoesNotFitAndTanglesNothing) {
  for (const Mesh& solid : {bare_cube(), l_prism(), tetrahedron()}) {
    for (const int segments : {1, 4}) {
      Mesh mesh = solid;
      EXPECT_GT(made(bevel(mesh, {.width = 5, .segments = segments})).count("points_clamped"), 0U);
      EXPECT_THAT(mesh, IsClosed());
      EXPECT_GT(volume(mesh), 0);
      EXPECT_LT(volume(mesh), volume(solid));
      EXPECT_EQ(piercing_edges(after(mesh, {"triangulate"})), 0U);
    }
  }
}

TEST(Bevel, TanglesNoMachinedPart) {
  SKIP_WITHOUT_MESHES();
  for (const char* name :
       {"featuretype.STL", "angle_block.STL", "../more-meshes/idler_riser.STL"}) {
    for (const char* step : {"bevel:width=0.3%:segments=3", "bevel:width=50%:segments=4"}) {
      const Mesh part = after(made(read_mesh(meshes_dir() / name)), {"weld", step, "triangulate"});
      EXPECT_THAT(part, IsClosed());
      EXPECT_EQ(piercing_edges(part), 0U) << name << " " << step;
    }
  }
}

TEST(Bevel, RefusesWhatMakesNoStrip) {
  expect_refusal(bevel, {}, "width");
  expect_refusal(bevel, {.width = 0.1, .segments = 0}, "segments");
  expect_refusal(bevel, {.width = 0.1, .angle = degrees(200)}, "angle");
  expect_refusal(bevel, {.width = 0.1, .segments = 50, .max_faces = 100}, "100");
}

}  // namespace
}  // namespace arris::testing
