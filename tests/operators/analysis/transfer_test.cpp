#include <arris/measure.h>
#include <arris/operators/transfer.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "operators/solids.h"
#include "operators/surface_checks.h"
#include "operators/surfaces.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

TEST(Transfer, BringsUvsAndMaterialsWithoutStraddlingASeam) {
  Mesh sheet = quad_grid(6);
  ASSERT_OK(transfer(sheet, {.from = std::make_shared<Mesh>(two_islands(4))}));
  EXPECT_NEAR(area_of_material(sheet, 1), 0.5, 1e-12);
  EXPECT_LT(island_uv_error(sheet), 1e-5);
}

TEST(Transfer, BringsOnlyWhatIsNamed) {
  Mesh body = two_islands(4);
  add_skin(body, [](Vec3 p) { return p.y; });
  Mesh cloak = after(quad_grid(7), {"transform:translate=0,0,0.2"});
  ASSERT_OK(transfer(cloak, {std::make_shared<Mesh>(body), {"Weights"}}));
  EXPECT_FALSE(cloak.find_attribute(attributes::kMaterial));
  for (const Point p : cloak.points()) {
    EXPECT_NEAR(weight_of_joint_1(cloak, p), cloak.position(p).y, 1e-6);
  }
}

TEST(Transfer, RefusesWhatTheSourceLacks) {
  expect_refusal(transfer, {}, "no faces");
  expect_refusal(transfer, {.from = std::make_shared<Mesh>(bare_cube())}, "no attribute to give");
  expect_refusal(transfer, {std::make_shared<Mesh>(quad_grid(1)), {"uv", "color"}},
                 "'color'; it has uv");
}

TEST(Transfer, TakesTheSkinFromFacesThatHaveOneThoughOthersAreNearer) {
  Mesh body = after(quad_grid(1), {"transform:translate=0,0,-1"});
  add_skin(body, [](Vec3 /*place*/) { return 0.25; });
  Mesh cloak = after(quad_grid(2), {"transform:translate=0,0,0.1"});
  ASSERT_OK(
      transfer(cloak, {std::make_shared<Mesh>(side_by_side(body, quad_grid(1))), {"weights"}}));
  for (const Point p : cloak.points()) {
    EXPECT_NEAR(weight_of_joint_1(cloak, p), 0.25, 1e-6);
  }
}

}  // namespace
}  // namespace arris::testing
