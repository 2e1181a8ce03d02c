#include <arris/measure.h>
#include <arris/operators/extrude.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "operators/surface_checks.h"
#include "operators/surfaces.h"

namespace arris::testing {
namespace {

TEST(Extrude, RaisesOneSideOfACubeOnMappedWalls) {
  const Mesh tower =
      after(seamed_cube(), {"tangents", "select:facing=0,0,1", "extrude:distance=3"});
  EXPECT_THAT(tower, IsClosed());
  EXPECT_EQ(tower.face_count(), 10U);
  EXPECT_NEAR(volume(tower), 8 + (4 * 3), 1e-9);
  EXPECT_TRUE(has_sound_frames(tower));
}

TEST(Extrude, SinksAPocketWithSharpEdges) {
  const Mesh tray = after(Mesh{}, {"cube:resolution=4", "select:box=-0.5,0.9,-0.5,0.5,1.1,0.5",
                                   "extrude:distance=-0.5"});
  EXPECT_THAT(tray, IsClosed());
  EXPECT_NEAR(volume(tray), 7.5, 1e-9);
  EXPECT_GE(sharp_edges(tray), 8U + 8U + 4U);
  EXPECT_TRUE(has_sound_frames(tray));
}

TEST(Extrude, GivesEachFaceItsOwnWallsOrSaysThatNoneAreNeeded) {
  Mesh cross = bare_cube();
  EXPECT_EQ(made(extrude(cross, {.distance = 1, .each = true})).count("faces_added"), 24U);
  EXPECT_NEAR(volume(cross), 8 + (6 * 4), 1e-9);
  Mesh swollen = bare_cube();
  EXPECT_THAT(made(extrude(swollen, {.distance = 1})).warnings, ::testing::SizeIs(1));
  EXPECT_NEAR(volume(swollen), 64, 1e-9);
}

TEST(Extrude, LiftsTheSkinWithTheFaces) {
  Mesh sheet = quad_grid(2);
  add_skin(sheet, [](Vec3 p) { return p.x; });
  ASSERT_OK(extrude(sheet, {.distance = 1}));
  for (const Point p : sheet.points()) {
    EXPECT_NEAR(weight_of_joint_1(sheet, p), sheet.position(p).x, 1e-6);
  }
}

TEST(Extrude, RefusesADistanceThatGoesNowhere) {
  expect_refusal(extrude, {}, "distance");
  expect_refusal(extrude, {.distance = kNan}, "distance");
}

}  // namespace
}  // namespace arris::testing
