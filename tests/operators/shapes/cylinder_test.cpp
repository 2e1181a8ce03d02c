#include <arris/measure.h>
#include <arris/shapes/primitives.h>
#include <arris/testing/matchers.h>

#include <numbers>

namespace arris::testing {
namespace {

TEST(Cylinder, OfSixSegmentsIsAHexagonalPrism) {
  const Mesh capped = cylinder({.segments = 6, .height = 5}).value();
  EXPECT_THAT(capped, IsClosed());
  EXPECT_NEAR(volume(capped), 5 * 1.5 * std::numbers::sqrt3, 1e-12);
  const Mesh tube = cylinder({.segments = 6, .height = 5, .caps = false}).value();
  EXPECT_EQ(open_borders(tube).size(), 2U);
  EXPECT_NEAR(area(tube), 6 * 5, 1e-12);
}

}  // namespace
}  // namespace arris::testing
