#include <arris/testing/fixtures.h>

#include <cstdlib>

#include "io/file_test.h"
#include "support/inspect.h"

namespace arris::testing {
namespace {

using ::testing::ElementsAre;
using Reading = FileTest;
using Writing = FileTest;

TEST_F(Reading, StlJoinsNegativeZeroWithZero) {
  const Mesh mesh = read_case("weld_negative_zero.stl");
  expect_solid(mesh, 8, 12, 6, 1);
  EXPECT_EQ(mesh.edge_count(), 18);
}

TEST_F(Reading, BinaryStlMayStartWithSolid) {
  expect_solid(read_case("stl_binary_says_solid.stl"), 4, 4, 78.5941171, 24);
}

TEST_F(Reading, SolidsOfAnStlBecomeObjects) {
  const std::string facet =
      "facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "
      "0\nendloop\nendfacet\n";
  const Asset asset =
      asset_from("a.stl", "solid nut\n" + facet + "endsolid\nsolid M6 bolt\n" + facet + "endsolid");
  EXPECT_THAT(asset.objects, ElementsAre("nut", "M6 bolt"));
  EXPECT_THAT(values_of(asset.meshes[0].mesh, attributes::kObject), ElementsAre(0, 1));
}

TEST_F(Writing, StlTriangulatesConcaveFaces) {
  for (const bool text : {false, true}) {
    const Mesh again = through(l_prism(), "a.stl", {.text = text});
    EXPECT_THAT(again, IsClosed());
    EXPECT_EQ(again.face_count(), 20);
    EXPECT_DOUBLE_EQ(area(again), 14);
    EXPECT_DOUBLE_EQ(volume(again), 3);
  }
}

}  // namespace
}  // namespace arris::testing
