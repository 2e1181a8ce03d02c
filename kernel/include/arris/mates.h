#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>

#include <cstdint>
#include <vector>

/// @file
/// Edges that join the same two points are *mates*. A border with a mate is *cut*; one without is
/// *open*, and only that is a hole. The free functions search round the less busy of the edge's two
/// points; to ask about every edge, make a `MateTable`.

namespace arris {

/// The other edges between the same two points.
[[nodiscard]] ARRIS_API std::vector<Edge> mates(const Mesh& mesh, Edge edge);

/// A half-edge from one point to the other, or null.
[[nodiscard]] ARRIS_API HalfEdge find_half_edge(const Mesh& mesh, Point from, Point to);
[[nodiscard]] ARRIS_API HalfEdgeIndex find_half_edge(RawMesh raw, PointIndex from, PointIndex to);

/// Appends every half-edge from one point to the other, one for each edge between them.
ARRIS_API void find_half_edges(RawMesh raw, PointIndex from, PointIndex to,
                               std::vector<HalfEdgeIndex>& found);

[[nodiscard]] ARRIS_API bool is_open(const Mesh& mesh, Edge edge);
[[nodiscard]] ARRIS_API bool is_cut(const Mesh& mesh, Edge edge);

/// The half-edge of the face across the edge from `h`'s face: the twin, or, over a cut, the side of
/// the one mate if that runs the other way. Null where the surface ends, branches or changes its
/// winding, and for a border half-edge.
[[nodiscard]] ARRIS_API HalfEdge across(const Mesh& mesh, HalfEdge h);
[[nodiscard]] ARRIS_API HalfEdgeIndex across(RawMesh raw, HalfEdgeIndex h);

/// The mates of all edges, found in linear time. Valid until the next topology edit.
class MateTable {
 public:
  enum class Scope : std::uint8_t {
    /// Only the groups of mates that hold a border: all that `across` and `is_open` need, and
    /// nearly free on a closed mesh.
    borders,
    all,
  };

  ARRIS_API explicit MateTable(const Mesh& mesh, Scope scope = Scope::all);

  /// Whether no edge in scope has a mate.
  [[nodiscard]] bool empty() const { return next_.empty(); }
  /// The next in the ring of an edge and its mates: the edge itself if it has none.
  [[nodiscard]] EdgeIndex next(EdgeIndex e) const { return empty() ? e : next_[e]; }
  [[nodiscard]] bool is_open(EdgeIndex e) const { return raw_.is_border(e) && next(e) == e; }
  [[nodiscard]] HalfEdgeIndex across(HalfEdgeIndex h) const {
    if (raw_.is_border(h)) {
      return {};
    }
    return raw_.is_border(twin(h)) ? across_cut(h) : twin(h);
  }

 private:
  [[nodiscard]] ARRIS_API HalfEdgeIndex across_cut(HalfEdgeIndex h) const;

  RawMesh raw_;
  IndexedArray<EdgeIndex, EdgeIndex> next_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
