#include <arris/parallel.h>
#include <arris/testing/matchers.h>

#include <algorithm>

namespace arris::testing {
namespace {

using ::testing::ElementsAre;

TEST(Parallel, ConsumesBlocksInOrderAndPassesOnExceptions) {
  const Context context;
  std::vector<std::size_t> lanes(lane_count(context));
  std::vector<std::size_t> order;
  parallel_in_order(
      context, 45,
      [&](std::size_t begin, std::size_t /*end*/, std::size_t lane) { lanes[lane] = begin; },
      [&](std::size_t lane) { order.push_back(lanes[lane]); }, 10);
  EXPECT_THAT(order, ElementsAre(0, 10, 20, 30, 40));
  const auto fail = [](std::size_t /*begin*/, std::size_t /*end*/) { throw std::range_error(""); };
  EXPECT_THROW(parallel_for(context, 100, fail, 10), std::range_error);
}

}  // namespace
}  // namespace arris::testing
