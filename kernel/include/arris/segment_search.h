#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/measure.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace arris {
namespace detail {
class BoxTree;
}

/// Finds the line segments near a place, in a tree of boxes. A segment's ends may be one point.
/// Threads may search at once.
class SegmentSearch {
 public:
  using Ends = std::array<Vec3, 2>;

  SegmentSearch() = default;
  ARRIS_API explicit SegmentSearch(std::vector<Ends> segments);

  [[nodiscard]] const std::vector<Ends>& segments() const { return segments_; }
  /// The distance to the nearest one, or `most` if that is less. A small limit is quick.
  [[nodiscard]] ARRIS_API double distance(Vec3 to, double most) const;
  /// The positions in `segments` of those no further away than `radius`, in order.
  [[nodiscard]] ARRIS_API std::vector<std::size_t> within(Vec3 to, double radius) const;

 private:
  /// `visit` may lower the squared reach.
  template <class Visit>
  void search(Vec3 to, const double& reach, const Visit& visit) const;

  std::vector<Ends> segments_;
  std::vector<std::uint32_t> order_;
  std::shared_ptr<const detail::BoxTree> tree_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
