#include "edits/collapse_check.h"

#include <absl/container/inlined_vector.h>
#include <arris/mates.h>

#include <algorithm>

namespace arris::detail {
namespace {

/// The half-edges that leave a point, by the points that they reach.
class Star {
 public:
  struct Spoke {
    PointIndex to;
    HalfEdgeIndex h;
  };

  Star(RawMesh raw, PointIndex center) : raw_(raw) {
    for (const HalfEdgeIndex h : raw.outgoing(center)) {
      spokes_.push_back({raw.point(twin(h)), h});
    }
    if (spokes_.size() > kFewSpokes || !is_plain(center)) {
      std::sort(spokes_.begin(), spokes_.end(), [](Spoke a, Spoke b) { return a.to < b.to; });
      sorted_ = true;
    }
  }

  [[nodiscard]] std::span<const Spoke> spokes() const { return {spokes_.data(), spokes_.size()}; }

  [[nodiscard]] std::size_t count(PointIndex to) const {
    return sorted_ ? group(to).size() : std::ranges::count(spokes(), to, &Spoke::to);
  }

  /// Whether the surface ends, branches or changes its winding along the edge to a neighbour.
  [[nodiscard]] bool is_rim(PointIndex to) const {
    if (!sorted_) {
      return count(to) > 1;
    }
    const auto edges = group(to);
    if (edges.size() != 2) {
      return edges.size() > 2 || raw_.is_border(edge_of(edges[0].h));
    }
    const auto is_cut_pair = [&](HalfEdgeIndex a, HalfEdgeIndex b) {
      return raw_.is_border(a) && raw_.is_border(twin(b));
    };
    return !is_cut_pair(edges[0].h, edges[1].h) && !is_cut_pair(edges[1].h, edges[0].h);
  }

  [[nodiscard]] bool has_rim() const {
    return sorted_ && std::ranges::any_of(spokes(), [&](Spoke spoke) { return is_rim(spoke.to); });
  }

  [[nodiscard]] bool has_triangle(PointIndex a, PointIndex b) const {
    return std::ranges::any_of(spokes(), [&](Spoke spoke) {
      return (spoke.to == a || spoke.to == b) && !raw_.is_border(spoke.h) &&
             raw_.is_triangle(raw_.face(spoke.h)) &&
             raw_.point(raw_.prev(spoke.h)) == (spoke.to == a ? b : a);
    });
  }

 private:
  static constexpr std::size_t kFewSpokes = 16;

  [[nodiscard]] bool is_plain(PointIndex center) const {
    const VertexIndex v = raw_.vertex(center);
    return raw_.sibling(v) == v && !raw_.is_border(v);
  }

  [[nodiscard]] std::span<const Spoke> group(PointIndex to) const {
    const auto first = std::ranges::lower_bound(spokes(), to, {}, &Spoke::to);
    return {first, std::ranges::upper_bound(spokes(), to, {}, &Spoke::to)};
  }

  RawMesh raw_;
  absl::InlinedVector<Spoke, kFewSpokes> spokes_;
  bool sorted_ = false;
};

/// Whether some polygon has both points other than once each, along the edge.
bool would_pinch_polygon(RawMesh raw, const Star& star, PointIndex p, PointIndex q) {
  return std::ranges::any_of(star.spokes(), [&](Star::Spoke spoke) {
    const FaceIndex face = raw.face(spoke.h);
    if (!face || raw.is_triangle(face)) {
      return false;
    }
    const auto visits_to_q = std::ranges::count(raw.points(face), q);
    const bool is_on_edge = spoke.to == q || raw.point(raw.prev(spoke.h)) == q;
    return is_on_edge ? visits_to_q + std::ranges::count(raw.points(face), p) > 2 : visits_to_q > 0;
  });
}

/// Whether one face lies across both other sides of a half-edge's triangle.
bool is_wrapped(RawMesh raw, HalfEdgeIndex h) {
  const FaceIndex outer = raw.face(twin(raw.next(h)));
  return outer && outer == raw.face(twin(raw.prev(h)));
}

}  // namespace

const char* reason_not_to_collapse(RawMesh raw, HalfEdgeIndex h) {
  const PointIndex p = raw.point(h);
  const PointIndex q = raw.point(twin(h));
  const Star from(raw, p);
  const Star to(raw, q);
  const bool is_rim = from.is_rim(q);
  if (is_rim && from.count(q) > 1) {
    return "the surface branches or changes its winding there";
  }
  if (!is_rim && from.has_rim() && to.has_rim()) {
    return "it would pinch two borders together";
  }
  if (would_pinch_polygon(raw, from, p, q)) {
    return "a face would have the merged point twice";
  }

  const HalfEdgeIndex side = raw.is_border(h) ? twin(h) : h;
  const auto apex_of = [&](HalfEdgeIndex s) {
    return s && raw.is_triangle(raw.face(s)) ? raw.point(raw.prev(s)) : PointIndex{};
  };
  const PointIndex left = apex_of(side);
  const HalfEdgeIndex other_side = across(raw, side);
  const PointIndex right = apex_of(other_side);
  if ((left && is_wrapped(raw, side)) || (right && is_wrapped(raw, other_side))) {
    return "a face would lie on both sides of one edge";
  }
  for (const Star::Spoke spoke : from.spokes()) {
    if (spoke.to != left && spoke.to != right && to.count(spoke.to) > 0) {
      return "its ends share a neighbour that is not in its triangles";
    }
  }
  for (const PointIndex apex : {left, right}) {
    if (apex && from.is_rim(apex) && to.is_rim(apex)) {
      return "a triangle with no other neighbour would vanish";
    }
  }
  if (left && right &&
      (left == right || (from.has_triangle(left, right) && to.has_triangle(left, right)))) {
    return "the surface would fold flat";
  }
  return nullptr;
}

}  // namespace arris::detail
