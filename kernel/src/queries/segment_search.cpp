#include <arris/nearest.h>
#include <arris/segment_search.h>

#include <algorithm>
#include <numeric>

namespace arris {
namespace {

constexpr std::size_t kSegmentsPerLeaf = 4;

}  // namespace

SegmentSearch::SegmentSearch(std::vector<Ends> segments)
    : segments_(std::move(segments)), order_(segments_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  build(0, 0, order_.size());
}

void SegmentSearch::build(std::size_t node, std::size_t begin, std::size_t end) {
  Bounds box;
  Bounds middles;
  for (std::size_t n = begin; n < end; ++n) {
    const auto [a, b] = segments_[order_[n]];
    box.add(a);
    box.add(b);
    middles.add(a + b);
  }
  boxes_.resize(std::max(boxes_.size(), node + 1));
  boxes_[node] = box;
  if (end - begin > kSegmentsPerLeaf) {
    const Vec3 size = middles.size();
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
    const std::size_t middle = (begin + end) / 2;
    std::ranges::nth_element(
        order_.data() + begin, order_.data() + middle, order_.data() + end, {},
        [&](std::size_t n) { return (segments_[n][0] + segments_[n][1])[axis]; });
    build((2 * node) + 1, begin, middle);
    build((2 * node) + 2, middle, end);
  }
}

template <class Visit>
void SegmentSearch::search(Vec3 to, double& reach, const Visit& visit, std::size_t node,
                           std::size_t begin, std::size_t end) const {
  if (begin == end || squared_distance_to_box(to, boxes_[node]) > reach) {
    return;
  }
  if (end - begin <= kSegmentsPerLeaf) {
    for (const std::size_t n : std::span(order_).subspan(begin, end - begin)) {
      if (const double apart = squared_distance_to_segment(to, segments_[n][0], segments_[n][1]);
          apart <= reach) {
        visit(n, apart);
      }
    }
    return;
  }
  const std::array ends = {begin, (begin + end) / 2, end};
  const std::size_t nearer = squared_distance_to_box(to, boxes_[(2 * node) + 1]) <=
                                     squared_distance_to_box(to, boxes_[(2 * node) + 2])
                                 ? 0
                                 : 1;
  for (const std::size_t half : {nearer, 1 - nearer}) {
    search(to, reach, visit, (2 * node) + 1 + half, ends[half], ends[half + 1]);
  }
}

double SegmentSearch::distance(Vec3 to, double most) const {
  double reach = most * most;
  search(
      to, reach, [&](std::size_t /*segment*/, double apart) { reach = apart; }, 0, 0,
      order_.size());
  return reach < most * most ? std::sqrt(reach) : most;
}

std::vector<std::size_t> SegmentSearch::within(Vec3 to, double radius) const {
  std::vector<std::size_t> found;
  double reach = radius * radius;
  search(
      to, reach, [&](std::size_t segment, double /*apart*/) { found.push_back(segment); }, 0, 0,
      order_.size());
  std::ranges::sort(found);
  return found;
}

}  // namespace arris
