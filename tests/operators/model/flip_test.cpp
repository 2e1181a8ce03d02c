#include <arris/measure.h>
#include <arris/operators/flip.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "support/inspect.h"

namespace arris::testing {
namespace {

TEST(Flip, TurnsACubeInsideOutWithItsNormals) {
  Mesh cube = seamed_cube();
  ASSERT_OK(flip(cube));
  EXPECT_THAT(cube, IsClosed());
  EXPECT_DOUBLE_EQ(volume(cube), -8);
  for (const Corner corner : cube.corners()) {
    EXPECT_THAT(value_of(cube, attributes::kNormal, corner),
                IsWithin(0, -face_center(cube, cube.face(corner))));
  }
}

}  // namespace
}  // namespace arris::testing
