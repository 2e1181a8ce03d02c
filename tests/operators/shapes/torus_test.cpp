#include <arris/shapes/primitives.h>

#include <climits>
#include <cmath>

#include "operators/surface_checks.h"

namespace arris::testing {
namespace {

TEST(Torus, HasNormalsThatLeaveTheMiddleOfItsTube) {
  const Mesh mesh = made(torus({7, 5, 0.5, 3}));
  for (const Corner corner : mesh.corners()) {
    const Vec3 p = mesh.position(corner);
    EXPECT_THAT(p - 0.5 * normal_at(mesh, corner),
                IsWithin(1e-7, 3 * normalized(Vec3{p.x, 0, p.z})));
  }
}

}  // namespace
}  // namespace arris::testing
