#include <arris/measure.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/transform.h>

#include <algorithm>

namespace arris::testing {
namespace {

TEST(Transform, AMirrorKeepsOutsideOutsideAndNegatesTangentSigns) {
  Mesh cube = seamed_cube();
  const auto normal = cube.find_attribute(attributes::kNormal);
  const auto tangent = cube.add_attribute(attributes::kTangent);
  for (const Corner c : cube.corners()) {
    const Vec3f along = perpendicular(cube.value(normal, c));
    cube.value(tangent, c) = {along.x, along.y, along.z, 1};
  }
  apply_transform(cube, Transform::scale({-1, 2, 3}) * Transform::rotate({1, 2, 0}, degrees(40)));
  EXPECT_NEAR(volume(cube), 48, 1e-9);
  for (const Corner c : cube.corners()) {
    EXPECT_THAT(cube.value(normal, c), IsWithin(1e-6, face_normal(cube, cube.face(c))));
    EXPECT_NEAR(dot(cube.value(tangent, c).xyz(), cube.value(normal, c)), 0, 1e-6);
    EXPECT_EQ(cube.value(tangent, c).w, -1);
  }
}

TEST(Transform, MovesMorphOffsetsWithoutTheTranslation) {
  Mesh mesh = tetrahedron();
  const auto offset = mesh.add_attribute(
      AttributeKey<Point, Vec3f>{"morph0.position", {{}, Meaning::offset}, {1, 0, 0}});
  apply_transform(mesh,
                  Transform::translate({5, 5, 5}) * Transform::rotate({0, 0, 1}, degrees(90)));
  EXPECT_EQ(mesh.value(offset, *mesh.points().begin()), (Vec3f{0, 1, 0}));
  EXPECT_EQ(bounds(mesh).min, (Vec3{4, 5, 5}));
}

TEST(Append, KeepsHandlesAndFillsMissingAttributes) {
  Mesh mesh = tetrahedron();
  const Face face = *mesh.faces().begin();
  ASSERT_OK(append(mesh, seamed_cube()));
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_NEAR(volume(mesh), 8 + (1.0 / 6), 1e-12);
  EXPECT_EQ(mesh.value(mesh.find_attribute(attributes::kMaterial), face), -1);
  Mesh other;
  other.add_attribute(AttributeKey<Face, float>{"material"});
  EXPECT_THAT(append(mesh, other), HasError("material"));
}

}  // namespace
}  // namespace arris::testing
