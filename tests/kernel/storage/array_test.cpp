#include <arris/array.h>
#include <arris/parallel.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <random>
#include <vector>

namespace arris {
namespace {

TEST(Array, KeepsItsValuesWhileThreadsTakeAndReleaseOthersOfAnySize) {
  std::atomic<int> spoilt = 0;
  const auto churn = [&](std::size_t seed, std::size_t /*end*/) {
    std::mt19937 random(static_cast<std::uint32_t>(seed));
    std::vector<Array<std::uint32_t>> arrays(12);
    for (std::uint32_t turn = 0; turn < 120; ++turn) {
      Array<std::uint32_t>& array = arrays[random() % arrays.size()];
      if (std::ranges::adjacent_find(array, std::not_equal_to{}) != array.end()) {
        ++spoilt;
      }
      // From a few bytes to 8 MB.
      const std::size_t most = std::size_t{1} << (10 + (random() % 12));
      array = Array<std::uint32_t>(1 + (random() % most), static_cast<std::uint32_t>(random()));
    }
  };
  parallel_for({.threads = 3}, 3, churn, 1);
  EXPECT_EQ(spoilt, 0);
}

}  // namespace
}  // namespace arris
