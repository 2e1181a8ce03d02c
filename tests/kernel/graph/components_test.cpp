#include <arris/components.h>
#include <arris/edit.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "kernel/graph/branched_meshes.h"
#include "support/paths.h"

namespace arris::testing {
namespace {

TEST(Components, CrossEveryMateButNoPinch) {
  EXPECT_EQ(components({}).count, 0);
  EXPECT_EQ(components(cut_apart(bare_cube())).count, 1);
  EXPECT_EQ(components(misoriented_cube()).count, 1);
  EXPECT_EQ(components(three_fins()).count, 1);
  EXPECT_EQ(components(loose_cube()).count, 6);
  EXPECT_THAT(components(pinched_tetrahedra()).of_face,
              ::testing::ElementsAre(0, 0, 0, 0, 1, 1, 1, 1));
}

TEST(Components, SkipFreeSlots) {
  Mesh mesh = book(1);
  remove_face(mesh, *mesh.faces().begin());
  EXPECT_EQ(components(mesh).count, 0);
}

}  // namespace
}  // namespace arris::testing
