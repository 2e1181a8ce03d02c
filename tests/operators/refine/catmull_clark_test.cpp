#include <arris/operators/catmull_clark.h>
#include <arris/testing/matchers.h>

#include "operators/surfaces.h"

namespace arris::testing {
namespace {

TEST(CatmullClark, GivesACubeItsTextbookPoints) {
  Mesh mesh = bare_cube();
  ASSERT_OK(catmull_clark(mesh));
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.point_count(), 26);
  EXPECT_EQ(mesh.face_count(), 24);
  for (const Vec3 expected : {Vec3{1, 0, 0}, {0.75, -0.75, 0}, Vec3{5, 5, -5} / 9}) {
    EXPECT_LT(distance_to_nearest_point(mesh, expected), 1e-15);
  }
}

TEST(CatmullClark, MakesAQuadOfEachCornerOfAHugeFace) {
  std::vector<Vec3> outline;
  std::vector<std::uint32_t> face;
  for (std::uint32_t i = 0; i < 50'000; ++i) {
    outline.push_back({std::cos(i / 7958.0), std::sin(i / 7958.0), 0});
    face.push_back(i);
  }
  Mesh mesh = mesh_of(outline, {face});
  ASSERT_OK(catmull_clark(mesh));
  EXPECT_THAT(mesh, IsValid());
  EXPECT_EQ(mesh.face_count(), 50'000);
  EXPECT_EQ(topology(mesh).triangles, 100'000);
}

}  // namespace
}  // namespace arris::testing
