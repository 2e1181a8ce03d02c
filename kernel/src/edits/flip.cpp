#include <arris/edit.h>
#include <arris/mates.h>

#include "edits/ring_search.h"
#include "edits/surgeon.h"

namespace arris {
namespace {

/// Null if the edge can be flipped.
const char* reason_not_to_flip(const Mesh& mesh, Edge edge) {
  const RawMesh raw = mesh.raw();
  const detail::MeshData& data = detail::Surgeon::read(mesh);
  detail::fetch_links(data, half_edge_of(edge.index()));
  const HalfEdgeIndex h = half_edge_of(mesh.index(edge));
  if (raw.is_border(edge.index())) {
    return "it is a border";
  }
  const auto last_side = [&](HalfEdgeIndex side) {
    ARRIS_PREFETCH(&data.vertex_half_edge[raw.origin(side)]);
    ARRIS_PREFETCH(&data.face_half_edge[raw.face(side)]);
    detail::fetch_links(data, raw.next(side));
    detail::fetch_links(data, raw.next(raw.next(side)));
    ARRIS_PREFETCH(&data.sibling[raw.origin(side)]);
    ARRIS_PREFETCH(&data.sibling[raw.target(raw.next(side))]);
    return raw.next(raw.next(side));
  };
  const HalfEdgeIndex from_left = last_side(h);
  const HalfEdgeIndex from_right = last_side(twin(h));
  if (raw.next(from_left) != h || raw.next(from_right) != twin(h)) {
    return "one of its faces is not a triangle";
  }
  const HalfEdgeIndex apex = twin(raw.next(h));
  const PointIndex left = raw.point(apex);
  const PointIndex right = raw.point(twin(raw.next(twin(h))));
  if (left == right) {
    return "its two faces have the same points";
  }
  if (detail::surely_leads_nowhere(data, h, raw.target(h)) &&
      detail::surely_leads_nowhere(data, apex, raw.target(raw.next(twin(h))))) {
    return nullptr;
  }
  if (find_half_edge(raw, left, right)) {
    return "the other diagonal is already an edge";
  }
  return mates(mesh, edge).empty() ? nullptr : "it has mates";
}

ARRIS_NEVER_INLINE absl::Status refuse_to_flip(Edge edge, const char* reason) {
  return absl::FailedPreconditionError("cannot flip " + to_string(edge) + ": " + reason);
}

}  // namespace

bool can_flip(const Mesh& mesh, Edge edge) { return reason_not_to_flip(mesh, edge) == nullptr; }

ARRIS_FLATTEN absl::StatusOr<Edge> flip_edge(Mesh& mesh, Edge edge) {
  if (const char* reason = reason_not_to_flip(mesh, edge)) {
    return refuse_to_flip(edge, reason);
  }
  detail::Surgeon surgeon(mesh);
  detail::MeshData& data = surgeon.data;
  const HalfEdgeIndex h = half_edge_of(edge.index());
  const auto triangle_from = [&](HalfEdgeIndex side) {
    return std::array{side, data.next[side], data.next[data.next[side]]};
  };
  const std::array triangles = {triangle_from(h), triangle_from(twin(h))};
  for (std::size_t i = 0; i < 2; ++i) {
    const HalfEdgeIndex diagonal = triangles[i][0];
    const HalfEdgeIndex kept = triangles[i][2];
    const HalfEdgeIndex gained = triangles[1 - i][1];
    const HalfEdgeIndex far_corner = triangles[1 - i][2];
    const FaceIndex face = data.face[diagonal];
    detail::replace_link(data.vertex_half_edge[data.origin[diagonal]], diagonal, gained);
    data.origin[diagonal] = data.origin[far_corner];
    data.next[diagonal] = kept;
    data.next[kept] = gained;
    data.next[gained] = diagonal;
    data.face[gained] = face;
    surgeon.renew_corner(gained);
    data.face_half_edge[face] = diagonal;
    surgeon.table(Element::corner).copy(diagonal.value, far_corner.value);
    surgeon.table(Element::half_edge).reset(diagonal.value);
  }
  surgeon.table(Element::edge).reset(edge.index().value);
  surgeon.renew(edge.index());
  return mesh.handle(edge.index());
}

}  // namespace arris
