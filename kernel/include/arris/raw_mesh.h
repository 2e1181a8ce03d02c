#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/detail/walk.h>

#include <cassert>
#include <cstdint>
#include <vector>

namespace arris {

/// The raw tier: a mesh's links by plain index, for bulk work. Get one from `Mesh::raw`.
///
/// Each call means what `Mesh`'s call of that name means, but is checked in debug builds only.
/// The view itself lasts as long as the mesh stays where it is; after a topology edit an index may
/// name another element, and no walk may go on.
class RawMesh {
  [[nodiscard]] detail::Walks<false> walks() const { return {*data_}; }

 public:
  /// @name Slots
  /// Every index is below its kind's slot count. Removal leaves free slots until `compact`.
  /// @{
  [[nodiscard]] std::uint32_t point_slots() const { return data_->slots<Element::point>(); }
  [[nodiscard]] std::uint32_t vertex_slots() const { return data_->slots<Element::vertex>(); }
  [[nodiscard]] std::uint32_t edge_slots() const { return data_->slots<Element::edge>(); }
  [[nodiscard]] std::uint32_t half_edge_slots() const { return data_->slots<Element::half_edge>(); }
  [[nodiscard]] std::uint32_t face_slots() const { return data_->slots<Element::face>(); }
  template <class IndexType>
  [[nodiscard]] std::uint32_t slots() const {
    return data_->slots<IndexType::kElement>();
  }
  template <Element Kind>
  [[nodiscard]] bool is_live(Index<Kind> index) const {
    return data_->is_live<Kind>(index.value);
  }
  /// @}

  /// @name Links
  /// See also the free functions `twin`, `edge_of` and `half_edge_of`.
  /// @{
  [[nodiscard]] HalfEdgeIndex next(HalfEdgeIndex h) const { return data_->next[live(h)]; }
  [[nodiscard]] HalfEdgeIndex prev(HalfEdgeIndex h) const { return data_->prev(live(h)); }
  [[nodiscard]] VertexIndex origin(HalfEdgeIndex h) const { return data_->origin[live(h)]; }
  [[nodiscard]] VertexIndex target(HalfEdgeIndex h) const { return origin(twin(h)); }
  [[nodiscard]] FaceIndex face(HalfEdgeIndex h) const { return data_->face[live(h)]; }
  [[nodiscard]] HalfEdgeIndex half_edge(FaceIndex f) const {
    return data_->face_half_edge[live(f)];
  }
  [[nodiscard]] HalfEdgeIndex half_edge(VertexIndex v) const {
    return data_->vertex_half_edge[live(v)];
  }
  [[nodiscard]] VertexIndex vertex(PointIndex p) const { return data_->point_vertex[live(p)]; }
  /// The next vertex on the same point, in a ring: `v` itself where it is the only one.
  [[nodiscard]] VertexIndex sibling(VertexIndex v) const { return data_->sibling[live(v)]; }
  [[nodiscard]] PointIndex point(VertexIndex v) const { return data_->point(live(v)); }
  /// The point of a corner, which is the one that its half-edge leaves.
  [[nodiscard]] PointIndex point(CornerIndex c) const { return point(origin(c)); }
  [[nodiscard]] const Vec3& position(PointIndex p) const { return data_->position[live(p)]; }
  [[nodiscard]] const Vec3& position(VertexIndex v) const { return position(point(v)); }
  [[nodiscard]] const Vec3& position(CornerIndex c) const { return position(point(c)); }
  [[nodiscard]] bool is_border(HalfEdgeIndex h) const { return !face(h); }
  [[nodiscard]] bool is_border(EdgeIndex e) const {
    return is_border(half_edge_of(e, 0)) || is_border(half_edge_of(e, 1));
  }
  [[nodiscard]] bool is_border(VertexIndex v) const { return is_border(half_edge(v)); }
  [[nodiscard]] bool is_triangle(FaceIndex f) const {
    return next(next(next(half_edge(f)))) == half_edge(f);
  }
  /// Whether any face has more than three corners. It takes one quick pass over the edges.
  [[nodiscard]] ARRIS_API bool has_polygons() const;
  /// Every border half-edge in order, found by such a pass.
  [[nodiscard]] ARRIS_API std::vector<HalfEdgeIndex> borders() const;
  /// Starts to load what `next` and `origin` will read. Any index will do, even a null one.
  ARRIS_ALWAYS_INLINE void prefetch(HalfEdgeIndex h) const {
    // Unless this is inlined first, g++ finds that it has no effect, and drops the call.
    if (h.value < data_->next.size()) {
      ARRIS_PREFETCH(&data_->next[h]);
      ARRIS_PREFETCH(&data_->origin[h]);
    }
  }
  /// @}

  /// @name Walks
  /// @{
  [[nodiscard]] auto points() const { return walks().all<Element::point>(); }
  [[nodiscard]] auto vertices() const { return walks().all<Element::vertex>(); }
  [[nodiscard]] auto edges() const { return walks().all<Element::edge>(); }
  [[nodiscard]] auto half_edges() const { return walks().all<Element::half_edge>(); }
  [[nodiscard]] auto faces() const { return walks().all<Element::face>(); }
  [[nodiscard]] auto corners() const { return walks().all<Element::corner>(); }

  [[nodiscard]] auto points(FaceIndex f) const { return walks().round<detail::AtPoint>(live(f)); }
  [[nodiscard]] auto vertices(FaceIndex f) const {
    return walks().round<detail::AtVertex>(live(f));
  }
  /// These are the face's half-edges too.
  [[nodiscard]] auto corners(FaceIndex f) const {
    return walks().round<detail::AtHalfEdge>(live(f));
  }
  [[nodiscard]] auto loop(HalfEdgeIndex h) const {
    return walks().round<detail::AtHalfEdge>(live(h));
  }

  [[nodiscard]] auto outgoing(VertexIndex v) const {
    return walks().round<detail::AtHalfEdge>(live(v));
  }
  [[nodiscard]] auto neighbors(VertexIndex v) const {
    return walks().round<detail::Target>(live(v));
  }
  [[nodiscard]] auto faces(VertexIndex v) const { return walks().round<detail::AtFace>(live(v)); }
  [[nodiscard]] auto corners(VertexIndex v) const {
    return walks().round<detail::AtCorner>(live(v));
  }

  [[nodiscard]] auto vertices(PointIndex p) const { return walks().siblings(live(p)); }
  [[nodiscard]] auto outgoing(PointIndex p) const {
    return walks().round<detail::AtHalfEdge>(live(p));
  }
  [[nodiscard]] auto faces(PointIndex p) const { return walks().round<detail::AtFace>(live(p)); }
  [[nodiscard]] auto corners(PointIndex p) const {
    return walks().round<detail::AtCorner>(live(p));
  }
  /// @}

 private:
  friend class Mesh;
  explicit RawMesh(const detail::MeshData& data) : data_(&data) {}

  template <Element Kind>
  [[nodiscard]] Index<Kind> live(Index<Kind> index) const {
    assert(is_live(index));
    return index;
  }

  const detail::MeshData* data_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
