#include <arris/measure.h>
#include <arris/operators/transform.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

namespace arris::testing {
namespace {

TEST(TransformOperator, ScalesThenRotatesThenTranslates) {
  Mesh cube = bare_cube();
  ASSERT_OK(transform(cube, {.scale = {2, 1, 1}, .rotate = {0, 0, 90}, .translate = {5, 0, 0}}));
  EXPECT_THAT(bounds(cube).min, IsWithin(1e-12, Vec3{4, -2, -1}));
  EXPECT_THAT(bounds(cube).max, IsWithin(1e-12, Vec3{6, 2, 1}));
}

TEST(TransformOperator, RefusesToFlattenOrOverflowAndMovesNothing) {
  const Mesh before = bare_cube();
  Mesh cube = before;
  EXPECT_THAT(transform(cube, {.scale = {1, 0, 1}}), HasError("flatten"));
  EXPECT_THAT(transform(cube, {.scale = {1e308, 1, 1}, .translate = {1e308, 0, 0}}),
              HasError("largest number"));
  EXPECT_THAT(cube, IsIdenticalTo(before));
}

}  // namespace
}  // namespace arris::testing
