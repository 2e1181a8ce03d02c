#include <arris/operators/loop.h>
#include <arris/testing/matchers.h>

#include "operators/surfaces.h"

namespace arris::testing {
namespace {

TEST(Loop, GivesAnOctahedronItsTextbookPoints) {
  Mesh mesh = ball(0);
  ASSERT_OK(loop(mesh));
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.face_count(), 32);
  // With four neighbours, which cancel, a point keeps 3/8 + (3/8)^2 of itself.
  EXPECT_LT(distance_to_nearest_point(mesh, {33.0 / 64, 0, 0}), 1e-15);
  EXPECT_LT(distance_to_nearest_point(mesh, {0.375, 0.375, 0}), 1e-15);
}

}  // namespace
}  // namespace arris::testing
