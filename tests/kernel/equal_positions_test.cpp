#include <arris/equal_positions.h>
#include <gtest/gtest.h>

#include <map>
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

}  // namespace
}  // namespace arris
