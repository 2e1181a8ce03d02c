#include <arris/analysis/surface_distance.h>
#include <arris/measure.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "operators/surface_checks.h"
#include "operators/surfaces.h"

namespace arris::testing {
namespace {

TEST(SurfaceDistance, IsThatOfARampAboveAFloor) {
  Mesh ramp = quad_grid(1);
  std::ranges::for_each(ramp.raw_positions(), [](Vec3& p) { p.z = 2 * p.x; });
  const SurfaceDistance distance = made(surface_distance(ramp, quad_grid(3)));
  EXPECT_NEAR(distance.largest, 2, 1e-12);
  EXPECT_NEAR(distance.mean, 1, 1e-3);
  EXPECT_NEAR(distance.rms, 2 / std::sqrt(3), 1e-3);
  EXPECT_EQ(distance.furthest.x, 1);
}

TEST(SurfaceDistance, FindsTheFurthestPlaceInsideAFace) {
  const Mesh box = after(bare_cube(), {"select:facing=0,0,1", "delete"});
  EXPECT_NEAR(made(surface_distance(bare_cube(), box, {.samples = 100})).largest, 1, 1e-3);
  EXPECT_THAT(surface_distance(box, Mesh{}), HasError("no faces"));
}

}  // namespace
}  // namespace arris::testing
