#include <arris/image.h>
#include <arris/testing/matchers.h>

#include <algorithm>

namespace arris::testing {
namespace {

TEST(Image, SamplesBilinearlyFromTheBottomLeftAndRepeats) {
  const Image image{2, 2, 1, {0, 0, 65535, 0}};
  EXPECT_FLOAT_EQ(image.sample(0.25, 0.25).x, 1);
  EXPECT_FLOAT_EQ(image.sample(0.5, 0.25).x, 0.5);
  EXPECT_FLOAT_EQ(image.sample(-0.75, 3.25).x, 1);
  EXPECT_FLOAT_EQ(image.sample(0.25, 0.75).x, 0);
}

}  // namespace
}  // namespace arris::testing
