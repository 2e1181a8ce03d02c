#include <arris/nearest.h>
#include <arris/segment_search.h>

#include <algorithm>

#include "queries/box_tree.h"

namespace arris {

SegmentSearch::SegmentSearch(std::vector<Ends> segments)
    : segments_(std::move(segments)), order_(segments_.size()) {
  std::vector<detail::BoxTree::Item> items(segments_.size());
  for (std::uint32_t n = 0; n < items.size(); ++n) {
    items[n].box.add(segments_[n][0]);
    items[n].box.add(segments_[n][1]);
    items[n].number = n;
  }
  tree_ = std::make_shared<const detail::BoxTree>(items);
  std::ranges::transform(items, order_.begin(), &detail::BoxTree::Item::number);
}

template <class Visit>
void SegmentSearch::search(Vec3 to, const double& reach, const Visit& visit) const {
  if (segments_.empty()) {
    return;
  }
  tree_->search(
      reach, [&](const detail::BoxTree::Node& node) { return node.squared_distances(to); },
      [&](std::uint32_t position) {
        const auto& [a, b] = segments_[order_[position]];
        if (const double apart = squared_distance_to_segment(to, a, b); apart <= reach) {
          visit(order_[position], apart);
        }
      });
}

double SegmentSearch::distance(Vec3 to, double most) const {
  double reach = most * most;
  search(to, reach, [&](std::size_t /*segment*/, double apart) { reach = apart; });
  return reach < most * most ? std::sqrt(reach) : most;
}

std::vector<std::size_t> SegmentSearch::within(Vec3 to, double radius) const {
  std::vector<std::size_t> found;
  search(to, radius * radius,
         [&](std::size_t segment, double /*apart*/) { found.push_back(segment); });
  std::ranges::sort(found);
  return found;
}

}  // namespace arris
