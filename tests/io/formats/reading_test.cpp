#include "io/file_test.h"
#include "support/inspect.h"

namespace arris::testing {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Reading = FileTest;

TEST_F(Reading, AnEdgeWithFourFacesKeepsThemAll) {
  const Mesh mesh = read_case("edge_with_four_faces.obj");
  const Mesh again = through(mesh, "again.obj");
  expect_solid(again, 14, 12, 12, 2);
  EXPECT_EQ(topology(again).non_manifold_edges, 1);
  EXPECT_EQ(values_of(again, attributes::kUv).size(), 48);
  EXPECT_EQ(values_of(again, attributes::kUv), values_of(mesh, attributes::kUv));
}

TEST_F(Reading, FacesWithNoAreaStay) {
  const Mesh mesh = read_case("normals_zero_area.obj");
  EXPECT_EQ(mesh.face_count(), 5);
  EXPECT_DOUBLE_EQ(area(mesh), 1);
}

TEST_F(Reading, UselessNormalsBecomeFlatOnesWithAWarning) {
  const Mesh mesh = mesh_from(
      "a.obj", kSquare + "vn 0 0 5\nvn 0 0 0\nvn nan nan nan\nf 1//1 2//2 3//3\nf 1 3 4\n");
  EXPECT_THAT(values_of(mesh, attributes::kNormal), Each(Vec3f{0, 0, 1}));
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("replaced 5 ")));
}

TEST_F(Reading, RowsBeyondTheDeclaredOnesAreReported) {
  mesh_from("a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n3 2 1 0\n");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("left out everything from line 7")));
}

}  // namespace
}  // namespace arris::testing
