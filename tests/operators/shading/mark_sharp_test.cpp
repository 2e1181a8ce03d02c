#include <arris/operators/mark_sharp.h>
#include <arris/operators/normals.h>
#include <arris/operators/triangulate.h>

#include "support/inspect.h"

namespace arris::testing {
namespace {

TEST(MarkSharp, FlagsByAngleOrByNormalsAndNeverABorder) {
  Mesh cube = bare_cube();
  ASSERT_OK(triangulate(cube));
  EXPECT_EQ(mark_sharp(cube, {.angle = degrees(90)})->count("edges_marked"), 0U);
  EXPECT_EQ(mark_sharp(cube, {.angle = degrees(89)})->count("edges_marked"), 12U);
  EXPECT_EQ(mark_sharp(cube, {.from = SharpFrom::normals})->warnings.size(), 1U);
  EXPECT_THAT(mark_sharp(cube, {.angle = degrees(-1)}), HasError("0 to 180"));
  Mesh shaded = seamed_cube();
  EXPECT_EQ(mark_sharp(shaded, {degrees(180), SharpFrom::normals})->count("edges_marked"), 12U);
  Mesh fins = three_fins();
  EXPECT_EQ(mark_sharp(fins)->count("edges_marked"), 0U);
}

}  // namespace
}  // namespace arris::testing
