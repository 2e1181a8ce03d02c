#include <arris/measure.h>
#include <arris/operators/dissolve.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "operators/surface_checks.h"
#include "operators/surfaces.h"

namespace arris::testing {
namespace {

TEST(Dissolve, GivesADividedBlockItsPolygonsBack) {
  const Mesh block = after(l_prism(), {"subdivide:max-edge=0.3", "dissolve"});
  EXPECT_THAT(block, IsClosed());
  EXPECT_EQ(block.face_count(), 8U);
  EXPECT_EQ(block.point_count(), 12U);
  EXPECT_NEAR(volume(block), 3, 1e-12);
}

TEST(Dissolve, CrossesNoSeam) {
  Mesh sheet = two_islands(6);
  ASSERT_OK(dissolve(sheet));
  EXPECT_EQ(sheet.face_count(), 2U);
  EXPECT_LT(island_uv_error(sheet), 1e-6);
}

TEST(Dissolve, KeepsThePointsThatASkinNeeds) {
  Mesh sheet = quad_grid(4);
  add_skin(sheet, [](Vec3 p) { return p == Vec3{0.5, 0.5, 0} ? 1 : 0; });
  ASSERT_OK(dissolve(sheet));
  EXPECT_EQ(distance_to_nearest_point(sheet, {0.5, 0.5, 0}), 0);
}

TEST(Dissolve, LeavesAHoleOpen) {
  const Mesh frame =
      after(triangle_grid(6), {"select:box=0.3,0.3,-1,0.7,0.7,1", "delete", "select", "dissolve"});
  EXPECT_NEAR(area(frame), 8.0 / 9, 1e-12);
  EXPECT_EQ(open_borders(frame).size(), 2U);
  EXPECT_LE(frame.face_count(), 4U);
}

TEST(Dissolve, RefusesAnAngleThatIsNotFlat) {
  expect_refusal(dissolve, {.angle = degrees(120)}, "angle");
}

}  // namespace
}  // namespace arris::testing
