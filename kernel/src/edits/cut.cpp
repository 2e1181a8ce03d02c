// Cutting and sewing.

#include <arris/edit.h>
#include <arris/region_edit.h>

#include <algorithm>

#include "buffers/connect.h"
#include "edits/surgeon.h"

namespace arris {

using detail::Surgeon;

absl::StatusOr<std::pair<Edge, Edge>> cut_edge(Mesh& mesh, Edge edge) {
  if (mesh.is_border(edge)) {
    return absl::FailedPreconditionError("cannot cut " + to_string(edge) +
                                         ": it is already a border");
  }
  Surgeon surgeon(mesh);
  const HalfEdgeIndex moved = surgeon.detach(half_edge_of(edge.index(), 1));
  surgeon.renew(edge.index());
  return std::pair(mesh.handle(edge.index()), mesh.handle(edge_of(moved)));
}

std::size_t cut_edges(Mesh& mesh, std::span<const Edge> edges) {
  struct Cut {
    HalfEdgeIndex side;
    HalfEdgeIndex before;
    HalfEdgeIndex moved;
  };
  const RawMesh raw = mesh.raw();
  std::vector<Cut> cuts;
  std::vector<bool> chosen(raw.edge_slots());
  for (const Edge edge : edges) {
    if (!mesh.is_border(edge) && !chosen[edge.index().value]) {
      chosen[edge.index().value] = true;
      const HalfEdgeIndex side = half_edge_of(edge.index(), 1);
      cuts.push_back({side, raw.prev(side), {}});
    }
  }
  if (cuts.empty()) {
    return 0;
  }

  Surgeon surgeon(mesh);
  detail::MeshData& data = surgeon.data;
  // All links into the moving sides change first, since a side's successor may be moving too.
  for (Cut& cut : cuts) {
    cut.moved = surgeon.new_edge(data.origin[cut.side], data.origin[twin(cut.side)]);
    data.next[cut.before] = cut.moved;
  }
  for (const Cut& cut : cuts) {
    surgeon.take_place(cut.moved, cut.side, cut.before);
    surgeon.open_gap(cut.side, cut.moved);
    surgeon.renew(edge_of(cut.side));
  }
  detail::link_borders(surgeon);
  return cuts.size();
}

Point detach_vertex(Mesh& mesh, Vertex vertex) {
  const VertexIndex v = mesh.index(vertex);
  if (mesh.raw().sibling(v) != v) {
    Surgeon surgeon(mesh);
    surgeon.move_to_point(v, surgeon.copy_point(surgeon.raw.point(v)));
  }
  return mesh.point(vertex);
}

absl::StatusOr<Edge> sew_edges(Mesh& mesh, Edge a, Edge b) {
  const RawMesh raw = mesh.raw();
  const HalfEdgeIndex kept = mesh.half_edge(a).index();
  const HalfEdgeIndex moved = mesh.half_edge(b).index();
  const auto refuse = [&](const char* reason) {
    return absl::FailedPreconditionError("cannot sew " + to_string(a) + " to " + to_string(b) +
                                         ": " + reason);
  };
  if (!mesh.is_border(a) || !mesh.is_border(b)) {
    return refuse("both must be borders");
  }
  if (raw.face(kept) == raw.face(moved)) {
    return refuse("they belong to one face");
  }
  if (raw.point(kept) == raw.point(moved) && raw.point(twin(kept)) == raw.point(twin(moved))) {
    return refuse("their faces are wound against each other");
  }
  if (raw.point(kept) != raw.point(twin(moved)) || raw.point(twin(kept)) != raw.point(moved)) {
    return refuse("they do not join the same two points");
  }
  Surgeon surgeon(mesh);
  surgeon.sew(twin(kept), moved);
  surgeon.renew(a.index());
  return mesh.handle(a.index());
}

}  // namespace arris
