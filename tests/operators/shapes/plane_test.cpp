#include <arris/measure.h>
#include <arris/shapes/primitives.h>
#include <arris/testing/matchers.h>

#include "support/inspect.h"

namespace arris::testing {
namespace {

TEST(Plane, HasUAlongXAndVAgainstZ) {
  const Mesh mesh = plane({.resolution = 4, .radius = 2}).value();
  EXPECT_EQ(mesh.face_count(), 16U);
  for (const Corner corner : mesh.corners()) {
    const Vec2f uv = value_of(mesh, attributes::kUv, corner);
    EXPECT_THAT(mesh.position(corner), IsWithin(1e-6, Vec3{(4.0 * uv.x) - 2, 0, 2 - (4.0 * uv.y)}));
  }
}

}  // namespace
}  // namespace arris::testing
