#include <arris/measure.h>
#include <arris/shapes/primitives.h>
#include <arris/testing/matchers.h>

namespace arris::testing {
namespace {

TEST(Cube, HasAGridOnEachSide) {
  const Mesh mesh = cube({.resolution = 3, .radius = 2}).value();
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.face_count(), 6U * 9);
  EXPECT_NEAR(area(mesh), 6 * 16, 1e-12);
  EXPECT_NEAR(volume(mesh), 64, 1e-12);
}

}  // namespace
}  // namespace arris::testing
