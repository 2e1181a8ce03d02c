#pragma once

#include <arris/context.h>
#include <arris/measure.h>
#include <arris/mesh.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

/// @file
/// Whether an edge is halved again depends on its length alone, whatever its faces do. So all that
/// a round of bisection adds can be counted and numbered beforehand. Every length here is squared.

namespace arris::detail {

/// Lengths inside a face come from its sides by this formula, and not from positions, so that the
/// count and the edit make the very same choices.
inline double median_to(double halved, double second, double third) {
  return std::abs(((second + third) / 2) - (halved / 4));
}

inline double squared_span(RawMesh raw, HalfEdgeIndex h) {
  return squared_length(raw.position(twin(h)) - raw.position(h));
}

/// Short enough turns that threads can share even a cube.
inline std::size_t block_size_for(std::size_t count, std::size_t new_faces) {
  return std::clamp<std::size_t>(count * 4096 / (new_faces + 1), 1, 1024);
}

/// Numbers of new elements, or the first slots for them.
struct Tally {
  std::uint32_t points;
  std::uint32_t vertices;
  std::uint32_t edges;
  std::uint32_t faces;
};

/// The slots of an old edge or face. Mates share their new points, and so do faces on the same
/// three points: one of them leads, and sets the points. Each has vertices of its own.
struct Allotment {
  Tally first;
  /// The first vertex of the next one that shares the points.
  std::uint32_t sibling;
  bool leads;
};

class BisectionPlan {
 public:
  struct OldEdge {
    /// It leaves the lower point.
    HalfEdgeIndex along;
    EdgeIndex mate;
    double length;
    std::uint32_t segments;
    Allotment slots;
  };
  struct OldFace {
    FaceIndex face;
    Allotment slots;
  };

  BisectionPlan(const Mesh& mesh, double max_edge)
      : mesh_(mesh), raw_(mesh.raw()), box_(bounds(mesh)), limit_(max_edge * max_edge) {
    const double reach = box_.diagonal() + length(box_.center());
    doubt_ = 1e-13 * ((box_.diagonal() * box_.diagonal()) + (reach * std::min(max_edge, reach)));
  }

  [[nodiscard]] bool is_too_long(double length) const { return length > limit_; }
  /// Whether rounding may have made an edge too long that should have this length.
  [[nodiscard]] bool is_doubtful(double length) const { return length + doubt_ > limit_; }
  [[nodiscard]] std::uint32_t segments(double length) const {
    std::uint32_t count = 1;
    while (is_too_long(length)) {
      length /= 4;
      count *= 2;
    }
    return count;
  }

  /// These add to the coming round, each edge with its mates.
  void add_long_edges();
  void add(EdgeIndex edge);
  /// Null for an edge that is not in the round.
  [[nodiscard]] const OldEdge* find(EdgeIndex e) const {
    return places_[e] == EdgeIndex::kNull ? nullptr : &edges[places_[e]];
  }
  /// Lists the faces, and allots all slots. It says why if the round cannot be made.
  absl::Status finish(std::size_t max_faces, const Context& context);
  void clear();

  Array<OldEdge> edges;
  /// These two are in an order that keeps neighbours together. New elements take that order.
  Array<OldFace> faces;
  Array<EdgeIndex> edge_order;
  /// The slot counts that the round ends with.
  Tally end = {};

 private:
  void list(EdgeIndex edge, EdgeIndex mate);
  void list_faces();
  [[nodiscard]] std::array<PointIndex, 3> sorted_points(FaceIndex face) const;
  void count_triangles(double a, double b, double c, std::size_t& room) const;
  [[nodiscard]] Tally tally_of(FaceIndex face, std::size_t& room) const;
  void allot();

  const Mesh& mesh_;
  RawMesh raw_;
  Bounds box_;
  double limit_;
  double doubt_;
  IndexedArray<EdgeIndex, std::uint32_t> places_;
  std::vector<HalfEdgeIndex> group_;
};

}  // namespace arris::detail
