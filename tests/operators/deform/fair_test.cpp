#include <arris/measure.h>
#include <arris/operators/fair.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "operators/solids.h"
#include "operators/surface_checks.h"
#include "operators/surfaces.h"

namespace arris::testing {
namespace {

TEST(Fair, PullsADentedSheetFlatBetweenItsBorders) {
  for (const int order : {1, 2, 3}) {
    Mesh sheet = triangle_grid(8);
    sheet.position(snapshot(sheet.points())[40]).z = 0.3;
    ASSERT_OK(fair(sheet, {.order = order}));
    EXPECT_LT(bounds(sheet).size().z, 1e-9);
    EXPECT_NEAR(area(sheet), 1, 1e-9);
  }
}

TEST(Fair, GoesOnMoreLikeTheSphereAtEachOrder) {
  const Mesh sphere = after(Mesh{}, {"icosphere:level=4"});
  std::vector<double> tops;
  for (const char* step : {"fair:order=1", "fair:order=2", "fair:order=3"}) {
    const Mesh faired = after(sphere, {"select:box=-1,0.8,-1,1,2,1", step});
    EXPECT_LT(furthest_from(sphere, faired, [](Vec3 p) { return p.y < 0.75; }), 1e-12);
    tops.push_back(bounds(faired).max.y);
  }
  EXPECT_NEAR(tops[0], 0.8, 0.04);
  EXPECT_NEAR(tops[1], 1, 0.03);
  EXPECT_NEAR(tops[2], 1, 0.005);
}

TEST(Fair, RefusesWhatNothingHolds) {
  expect_refusal(fair, {}, "nothing holds");
  expect_refusal(fair, {.order = 4}, "order", quad_grid(3));
}

TEST(Fair, LeavesAClosedPieceThatNothingHoldsAndSaysSo) {
  Mesh both = side_by_side(bare_cube(), quad_grid(3));
  EXPECT_THAT(made(fair(both)).warnings,
              ::testing::Contains(::testing::HasSubstr("closed pieces")));
  EXPECT_NEAR(area(both), 25, 1e-9);
}

}  // namespace
}  // namespace arris::testing
