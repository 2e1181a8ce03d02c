#include <arris/equal_positions.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <tuple>
#include <vector>

namespace arris {
namespace {

TEST(FirstEqualPositions, AgreesWithAMapAtAnySizeAndShareOfRepeats) {
  std::mt19937 random(3);
  for (const std::uint32_t size : {0, 1, 2, 3, 63, 64, 65, 255, 256, 257, 60'000}) {
    for (const int reach : {0, 2, 9, 17, 1000}) {
      std::uniform_int_distribution<int> step(-reach, reach);
      std::vector<Vec3> positions;
      std::map<std::tuple<double, double, double>, std::uint32_t> seen;
      Array<std::uint32_t> expected;
      for (std::uint32_t i = 0; i < size; ++i) {
        const double sign = i % 2 == 0 ? 1 : -1;  // Makes zeros of both signs.
        const Vec3 p = {sign * step(random), 0.1 * step(random), 1e9 * step(random)};
        positions.push_back(p);
        expected.push_back(seen.try_emplace({p.x, p.y, p.z}, i).first->second);
      }
      EXPECT_EQ(first_equal_positions(positions), expected) << size << " within " << reach;
    }
  }
}

TEST(FirstEqualPositions, LeavesEachOfAMillionNansAlone) {
  std::vector<Vec3> positions(1'000'000, {1, std::nan(""), 3});
  positions.front() = positions.back() = {1, 2, 3};
  Array<std::uint32_t> expected(positions.size());
  std::iota(expected.begin(), expected.end() - 1, 0);
  expected.back() = 0;
  EXPECT_TRUE(first_equal_positions(positions) == expected);
}

TEST(KeepFirstPositions, NumbersTheKeptInOrder) {
  for (const std::uint32_t distinct : {1, 255, 256, 257, 1000}) {
    std::vector<Vec3> positions;
    Array<std::uint32_t> expected;
    for (std::uint32_t n = 0; n < distinct; ++n) {
      for (const std::uint32_t number : {n, n / 2, n}) {
        positions.push_back({1.0 * number, 0, 0});
        expected.push_back(number);
      }
    }
    Array<std::uint32_t> numbers = first_equal_positions(positions);
    const Array<Vec3> kept = keep_first_positions(positions, numbers);
    EXPECT_EQ(numbers, expected);
    ASSERT_EQ(kept.size(), distinct);
    for (std::uint32_t n = 0; n < distinct; ++n) {
      EXPECT_EQ(kept[n].x, n);
    }
  }
}

}  // namespace
}  // namespace arris
