#pragma once

#include <arris/mesh.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "shading/corner_lanes.h"

/// @file
/// All shading goes round each point's corners, and writes only to those. So threads share nothing,
/// and a hole or a cut costs only where it is. After the walk, each loop runs over the corners of
/// many points, and takes no branch on where a ring or a fan ends.

namespace arris::detail {

/// How rings go on from one vertex to another, across borders.
class Crossings {
 public:
  /// No ring crosses a border.
  Crossings() = default;
  /// `across(side)` is the side, or null, that faces the inner side of a border.
  Crossings(RawMesh raw, std::span<const HalfEdgeIndex> borders,
            const std::function<HalfEdgeIndex(HalfEdgeIndex)>& across);

  [[nodiscard]] VertexIndex after(VertexIndex v) const {
    return after_.empty() ? VertexIndex{} : after_[v];
  }
  [[nodiscard]] bool starts_ring(VertexIndex v) const {
    return after_.empty() || !follows_[v.value];
  }

 private:
  IndexedArray<VertexIndex, VertexIndex> after_;
  std::vector<bool> follows_;
};

/// Numbers of corners in a `RingBatch`. Each one's own half-edge lies between it and the next.
struct Ring {
  PointIndex point;
  std::uint32_t first;
  std::uint32_t end;
  bool is_closed;
  /// Whether a fan passes from its last corner to its first.
  bool wraps;

  /// Gives each blank corner what its nearest predecessor has, by `inherit(to, from)`, so that a
  /// degenerate face neither divides a fan nor joins two.
  template <class IsBlank, class Inherit>
  void fill_blanks(const IsBlank& is_blank, const Inherit& inherit) const {
    std::uint32_t source = end;
    for (std::uint32_t n = first; n < end; ++n) {
      source = !is_blank(n) && (is_closed || source == end) ? n : source;
    }
    for (std::uint32_t n = first; n < end && source != end; source = n++) {
      if (is_blank(n)) {
        inherit(n, source);
      }
    }
  }
};

/// The rings that start at a few points, one after another, and the fans that they fall into.
class RingBatch {
 public:
  RingBatch(RawMesh raw, const Crossings& crossings) : raw_(raw), crossings_(crossings) {}

  /// Takes a few more point slots from `begin` on, or those of them that are wanted if that is
  /// given. Says whether any were left.
  bool gather(std::size_t& begin, std::size_t end, std::span<const std::uint8_t> is_wanted = {});

  /// Ends a fan between each two corners for which `ends(corner, next)` holds.
  template <class Ends>
  ARRIS_FLATTEN void end_fans(Ends ends) {
    for (Ring& ring : rings) {
      ring.wraps &= !ends(ring.end - 1, ring.first);
    }
    std::uint32_t* const starts = fans.data();
    for (std::size_t n = 1, count = size_; n < count; ++n) {
      starts[n] |= ends(n - 1, n) ? 1U : 0U;
    }
  }

  /// Sets `fans` and `sums` from a term for each corner, and returns the number of fans.
  std::size_t sum_fans(const Vec4f* terms);

  /// The number of corners. Their arrays have spare rows.
  [[nodiscard]] std::size_t size() const { return size_; }

  Array<Ring> rings;
  Array<CornerIndex> corners;
  /// For each, the corner before it in its face.
  Array<CornerIndex> befores;
  /// Those of `kBatchSize` corners at a time.
  std::vector<SideLanes> sides;
  /// For each, its place in `sums`. Until that is known, 1 where a fan starts.
  Array<std::uint32_t> fans;
  /// First one for each ring, and then those of the fans.
  Array<Vec4f> sums;

 private:
  void fetch_ahead(std::span<const VertexIndex> vertices) const;
  bool walk(std::span<const VertexIndex> firsts);

  RawMesh raw_;
  const Crossings& crossings_;
  std::size_t size_ = 0;
};

}  // namespace arris::detail
