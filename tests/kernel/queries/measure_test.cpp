#include <arris/measure.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/units.h>

#include <algorithm>

namespace arris::testing {
namespace {

TEST(Measures, MatchAnLShapedPrism) {
  const Mesh prism = l_prism();
  EXPECT_DOUBLE_EQ(area(prism), 14);
  EXPECT_DOUBLE_EQ(volume(prism), 3);
  EXPECT_EQ(topology(prism).triangles, 20U);
  EXPECT_DOUBLE_EQ(percent(50).resolve(prism), 1.5);
  EXPECT_DOUBLE_EQ(topology(quad_grid(3)).open_length, 4);
}

}  // namespace
}  // namespace arris::testing
