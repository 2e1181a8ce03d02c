#include <arris/validate.h>

#include <algorithm>

#include "edits/surgeon.h"

namespace arris {
namespace {

using detail::MeshData;

template <Element Kind>
absl::Status require(bool holds, Index<Kind> index, const char* invariant) {
  return holds ? absl::OkStatus()
               : absl::InternalError(to_string(Kind, index.value) +
                                     " breaks an invariant: " + invariant);
}

/// Once this passes, every link can be followed, and every loop closes.
absl::Status check_links(RawMesh raw) {
  for (const PointIndex p : raw.points()) {
    ARRIS_TRY(require(is_finite(raw.position(p)), p, "a position is finite"));
    const VertexIndex v = raw.vertex(p);
    ARRIS_TRY(require(!v || (raw.is_live(v) && raw.point(v) == p), p,
                      "a point's vertex is live and on that point"));
  }
  std::vector<bool> is_sibling(raw.vertex_slots());
  for (const VertexIndex v : raw.vertices()) {
    ARRIS_TRY(require(raw.is_live(raw.point(v)), v, "a vertex is on a live point"));
    const VertexIndex sibling = raw.sibling(v);
    ARRIS_TRY(require(
        raw.is_live(sibling) && raw.point(sibling) == raw.point(v) && !is_sibling[sibling.value], v,
        "the vertices of a point form a ring"));
    is_sibling[sibling.value] = true;
    const HalfEdgeIndex h = raw.half_edge(v);
    ARRIS_TRY(require(raw.is_live(h) && raw.origin(h) == v, v,
                      "a vertex's half-edge is live and leaves it"));
  }
  for (const FaceIndex f : raw.faces()) {
    const HalfEdgeIndex h = raw.half_edge(f);
    ARRIS_TRY(require(raw.is_live(h) && raw.face(h) == f, f,
                      "a face's half-edge is live and belongs to it"));
  }
  std::vector<bool> is_next(raw.half_edge_slots());
  for (const HalfEdgeIndex h : raw.half_edges()) {
    ARRIS_TRY(require(raw.is_live(raw.origin(h)), h, "a half-edge leaves a live vertex"));
    ARRIS_TRY(require(!raw.face(h) || raw.is_live(raw.face(h)), h, "a half-edge's face is live"));
    const HalfEdgeIndex next = raw.next(h);
    ARRIS_TRY(require(raw.is_live(next) && !is_next[next.value], h,
                      "every half-edge follows exactly one other"));
    is_next[next.value] = true;
    ARRIS_TRY(require(raw.origin(next) == raw.target(h), h,
                      "the next half-edge leaves the vertex that this one reaches"));
    ARRIS_TRY(require(raw.face(next) == raw.face(h), h, "the next half-edge has the same face"));
  }
  return absl::OkStatus();
}

absl::Status check_edges_and_faces(RawMesh raw) {
  for (const EdgeIndex e : raw.edges()) {
    const HalfEdgeIndex h = half_edge_of(e);
    ARRIS_TRY(require(raw.point(h) != raw.point(twin(h)), e, "an edge joins two different points"));
    ARRIS_TRY(
        require(raw.face(h) != raw.face(twin(h)), e, "an edge has one face or two different ones"));
  }
  std::vector<bool> reached(raw.half_edge_slots());
  for (const FaceIndex f : raw.faces()) {
    const HalfEdgeIndex first = raw.half_edge(f);
    bool has_third = false;
    for (const HalfEdgeIndex h : raw.corners(f)) {
      reached[h.value] = true;
      has_third |= raw.point(h) != raw.point(first) && raw.point(h) != raw.point(twin(first));
    }
    ARRIS_TRY(require(has_third, f, "a face has three distinct points"));
  }
  for (const CornerIndex c : raw.corners()) {
    ARRIS_TRY(require(reached[c.value], raw.face(c), "a face is one loop"));
  }
  return absl::OkStatus();
}

absl::Status check_fans(RawMesh raw) {
  std::vector<bool> in_ring(raw.vertex_slots());
  for (const PointIndex p : raw.points()) {
    for (const VertexIndex v : raw.vertices(p)) {
      in_ring[v.value] = true;
    }
  }
  std::vector<bool> in_fan(raw.half_edge_slots());
  for (const VertexIndex v : raw.vertices()) {
    ARRIS_TRY(require(in_ring[v.value], v, "a point knows all its vertices"));
    for (const HalfEdgeIndex h : raw.outgoing(v)) {
      in_fan[h.value] = true;
      ARRIS_TRY(require(!raw.is_border(h) || h == raw.half_edge(v), v,
                        "a vertex has at most one border leaving it, which is its half-edge"));
    }
  }
  for (const HalfEdgeIndex h : raw.half_edges()) {
    ARRIS_TRY(require(in_fan[h.value], raw.origin(h), "a vertex is one fan"));
  }
  return absl::OkStatus();
}

absl::Status check_storage(const MeshData& data) {
  for (const Element kind : kAllElements) {
    const detail::Arena& arena = detail::arena_of(data, kind);
    std::uint32_t live = 0;
    for (std::uint32_t slot = 0; slot < arena.slots(); ++slot) {
      live += arena.is_live(slot) ? 1 : 0;
    }
    if (live != arena.size()) {
      return absl::InternalError("the " + std::string(name_of(kind)) +
                                 " arena breaks an invariant: a slot is live or in the free list");
    }
    for (const AttributeColumn& column : data.table(kind).columns()) {
      const std::size_t rows =
          visit(column.type(), [&]<class T>(T /*zero*/) { return column.values<T>().size(); });
      if (rows < detail::rows_per_slot(kind) * arena.slots()) {
        return absl::InternalError(std::string(name_of(kind)) + " attribute \"" + column.name() +
                                   "\" breaks an invariant: a column has a row for every slot");
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status validate(const Mesh& mesh) {
  ARRIS_TRY(check_storage(detail::Surgeon::read(mesh)));
  ARRIS_TRY(check_links(mesh.raw()));
  ARRIS_TRY(check_edges_and_faces(mesh.raw()));
  return check_fans(mesh.raw());
}

}  // namespace arris
