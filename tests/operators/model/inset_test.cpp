#include <arris/measure.h>
#include <arris/operators/inset.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "operators/surface_checks.h"
#include "operators/surfaces.h"

namespace arris::testing {
namespace {

TEST(Inset, LeavesTheTextureWhereItWas) {
  Mesh sheet = two_islands(8);
  ASSERT_OK(inset(sheet, {.width = 0.05}));
  EXPECT_NEAR(area(sheet), 1, 1e-12);
  EXPECT_LT(island_uv_error(sheet), 1e-5);
  EXPECT_LT(distance_to_nearest_point(sheet, {0.05, 0.05, 0}), 1e-12);
  for (const Face face : sheet.faces()) {
    EXPECT_GT(uv_area(sheet, face), 0);
  }
}

TEST(Inset, RaisesAFrustumOnEachFace) {
  Mesh cube = bare_cube();
  ASSERT_OK(inset(cube, {.width = 0.5, .depth = 0.3, .each = true}));
  EXPECT_THAT(cube, IsClosed());
  EXPECT_NEAR(volume(cube), 8 + (6 * 0.3 / 3 * (4 + 2 + 1)), 1e-9);
}

TEST(Inset, IsWiderThanTheFlatFacesInItsWay) {
  Mesh sheet = triangle_grid(10);
  EXPECT_EQ(made(inset(sheet, {.width = 0.25})).count("points_clamped"), 0U);
  EXPECT_LT(distance_to_nearest_point(sheet, {0.25, 0.75, 0}), 1e-9);
  EXPECT_NEAR(area(sheet), 1, 1e-9);
}

TEST(Inset, NarrowsAWidthThatDoesNotFitAndFoldsNothingOver) {
  Mesh block = l_prism();
  const Report report = made(inset(block, {.width = 10, .each = true}));
  EXPECT_GT(report.count("points_clamped"), 0U);
  EXPECT_THAT(report.warnings, ::testing::Contains(::testing::HasSubstr("narrowed")));
  EXPECT_NEAR(area(after(block, {"triangulate"})), 14, 1e-9);
}

TEST(Inset, RefusesAWidthOrDepthThatIsNone) {
  expect_refusal(inset, {.width = -1}, "width");
  expect_refusal(inset, {.width = 1, .depth = kNan}, "depth");
}

}  // namespace
}  // namespace arris::testing
