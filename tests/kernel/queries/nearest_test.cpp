#include <arris/nearest.h>
#include <arris/testing/matchers.h>

namespace arris::testing {
namespace {

TEST(NearestOnTriangle, LiesInsideOnASideOrAtACorner) {
  const std::array<Vec3, 3> corners = {{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}};
  const TrianglePlace inside = nearest_on_triangle({1, 2, 3}, corners);
  EXPECT_EQ(inside.weights, (std::array{0.25, 0.25, 0.5}));
  EXPECT_EQ(inside.squared_distance, 9);
  EXPECT_EQ(nearest_on_triangle({3, 3, 0}, corners).position, (Vec3{2, 2, 0}));
  EXPECT_EQ(nearest_on_triangle({9, -1, 1}, corners).weights, (std::array{0.0, 1.0, 0.0}));
}

}  // namespace
}  // namespace arris::testing
