#include <arris/morton.h>
#include <arris/testing/matchers.h>

namespace arris::testing {
namespace {

TEST(MortonCode, InterleavesEveryBitOfEachCoordinate) {
  for (std::uint32_t bit = 0; (1U << bit) < kMortonSide; ++bit) {
    EXPECT_EQ(morton_code(1U << bit, 0, 0), 1U << (3 * bit));
    EXPECT_EQ(morton_code(0, 1U << bit, 1U << bit), 6U << (3 * bit));
  }
  EXPECT_EQ(morton_code(1023, 1023, 1023), (1U << 30U) - 1);
  EXPECT_EQ(morton_code({1, 9, -1}, {2, 4, 1}), morton_code(256, 1023, 0));
  EXPECT_EQ(morton_code({}, {}), 0U);
}

}  // namespace
}  // namespace arris::testing
