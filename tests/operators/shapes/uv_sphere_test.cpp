#include <arris/measure.h>
#include <arris/shapes/primitives.h>
#include <arris/testing/matchers.h>

namespace arris::testing {
namespace {

TEST(UvSphere, OfFourSegmentsAndTwoRingsIsAnOctahedron) {
  const Mesh mesh = uv_sphere({.segments = 4, .rings = 2, .radius = 3}).value();
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.point_count(), 6U);
  EXPECT_NEAR(volume(mesh), 4.0 / 3 * 27, 1e-12);
}

}  // namespace
}  // namespace arris::testing
