#include <arris/solid_faults.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/transform.h>

namespace arris::testing {
namespace {

Mesh cube_with(double scale, Vec3 offset) {
  Mesh mesh = bare_cube();
  Mesh other = bare_cube();
  apply_transform(other,
                  Transform::translate(offset) * Transform::scale(std::abs(scale) * Vec3{1, 1, 1}));
  if (scale < 0) {
    reverse_faces(other);
  }
  EXPECT_OK(append(mesh, other));
  return mesh;
}

TEST(SolidFaults, FindsCrossingFacesButNoUnweldedSeam) {
  EXPECT_EQ(crossing_faces(cube_with(1, {1, 0.5, 0.25}))->size(), 6);
  EXPECT_EQ(crossing_faces(loose_cube())->size(), 0);
  EXPECT_EQ(crossing_faces(cube_with(1, {2, 2, 0}))->size(), 0);
  EXPECT_EQ(crossing_faces(double_sided_square())->size(), 2);
}

TEST(SolidFaults, TellsAPartThatIsInsideOutFromACavity) {
  EXPECT_EQ(inside_out_parts(cube_with(-0.5, {})).size(), 0);
  EXPECT_EQ(inside_out_parts(cube_with(-0.5, {5, 0, 0})).size(), 1);
  EXPECT_EQ(inside_out_parts(cube_with(-2, {})).size(), 1);
  EXPECT_EQ(inside_out_parts(double_sided_square()).size(), 0);
}

}  // namespace
}  // namespace arris::testing
