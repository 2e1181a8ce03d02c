
#include <arris/shapes/primitives.h>

#include "operators/solid/operands.h"

namespace arris::testing {
namespace {

TEST(Intersect, OfThreeCylindersIsSteinmetzsSolid) {
  const Mesh rod = placed(cylinder({.segments = 64}).value(), Transform::scale({1, 2, 1}));
  const Mesh solid = combined(intersect, rod,
                              {placed(rod, Transform::rotate({1, 0, 0}, degrees(90))),
                               placed(rod, Transform::rotate({0, 0, 1}, degrees(90)))});
  EXPECT_NEAR(volume(solid) / (8 * (2 - std::sqrt(2))), 1, 0.004);
  EXPECT_TRUE(bounds_a_solid(solid));
}

TEST(Intersect, KeepsOneFaceWhereTheOthersLiesOnAWallBetweenTwoParts) {
  const Mesh half = combined(intersect, side_by_side(unit_block(), unit_block({1, 0, 0})),
                             {block({1, -1, -1}, {3, 2, 2})});
  EXPECT_NEAR(area(half), 6, 1e-12);
  EXPECT_TRUE(bounds_a_solid(half));
}

TEST(Intersect, OfSolidsThatOnlyTouchIsEmpty) {
  for (const Vec3 low : {Vec3{1, 0.5, 0}, Vec3{1, 1, 0}, Vec3{1, 1, 1}, Vec3{3, 0, 0}}) {
    EXPECT_EQ(combined(intersect, unit_block(), {unit_block(low)}).point_count(), 0);
  }
}

}  // namespace
}  // namespace arris::testing
