#include <arris/nearest.h>
#include <arris/segment_search.h>
#include <arris/testing/matchers.h>

#include <random>

namespace arris::testing {
namespace {

TEST(SegmentSearch, AgreesWithTryingEverySegment) {
  std::mt19937 random(3);
  const auto any = [&] {
    std::uniform_real_distribution<double> side(-1, 1);
    return Vec3{side(random), side(random), side(random)};
  };
  std::vector<SegmentSearch::Ends> segments(200);
  for (auto& [a, b] : segments) {
    a = any();
    b = a + (0.2 * any());
  }
  const SegmentSearch search(segments);
  for (int trial = 0; trial < 50; ++trial) {
    const Vec3 place = any();
    double nearest = 9;
    std::vector<std::size_t> near;
    for (std::size_t n = 0; n < segments.size(); ++n) {
      const double apart =
          std::sqrt(squared_distance_to_segment(place, segments[n][0], segments[n][1]));
      nearest = std::min(nearest, apart);
      if (apart <= 0.3) {
        near.push_back(n);
      }
    }
    EXPECT_EQ(search.distance(place, 9), nearest);
    EXPECT_EQ(search.within(place, 0.3), near);
  }
  EXPECT_EQ(SegmentSearch().distance({}, 2), 2);
}

}  // namespace
}  // namespace arris::testing
