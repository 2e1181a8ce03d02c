#pragma once

#include <arris/measure.h>

#include <array>
#include <cstddef>
#include <vector>

namespace arris {

/// Finds the line segments near a place, in a tree of boxes. A segment's ends may be one point.
/// Threads may search at once.
class SegmentSearch {
 public:
  using Ends = std::array<Vec3, 2>;

  SegmentSearch() = default;
  explicit SegmentSearch(std::vector<Ends> segments);

  [[nodiscard]] const std::vector<Ends>& segments() const { return segments_; }
  /// The distance to the nearest one, or `most` if that is less. A small limit is quick.
  [[nodiscard]] double distance(Vec3 to, double most) const;
  /// The positions in `segments` of those no further away than `radius`, in order.
  [[nodiscard]] std::vector<std::size_t> within(Vec3 to, double radius) const;

 private:
  void build(std::size_t node, std::size_t begin, std::size_t end);
  /// `visit` may lower the squared reach.
  template <class Visit>
  void search(Vec3 to, double& reach, const Visit& visit, std::size_t node, std::size_t begin,
              std::size_t end) const;

  std::vector<Ends> segments_;
  std::vector<std::size_t> order_;
  /// Node n covers a run of `order_`, whose two halves are nodes 2n + 1 and 2n + 2.
  std::vector<Bounds> boxes_;
};

}  // namespace arris
