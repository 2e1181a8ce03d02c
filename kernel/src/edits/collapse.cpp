#include <absl/container/inlined_vector.h>
#include <arris/edit.h>
#include <arris/mates.h>

#include <algorithm>

#include "edits/collapse_check.h"
#include "edits/surgeon.h"

namespace arris {
namespace {

using detail::between;
using detail::MeshData;
using detail::Surgeon;

/// Moves corner values along the edge. In each column, a corner at either end follows the face on
/// the edge whose value it shares, so each side of a seam keeps to its own island.
void slide_corners(Surgeon& surgeon, HalfEdgeIndex h, double t) {
  const RawMesh raw = surgeon.raw;
  struct Side {
    std::array<CornerIndex, 2> ends;
    std::array<std::byte, sizeof(Vec3)> value = {};
  };
  absl::InlinedVector<Side, 2> sides;
  if (!raw.is_border(h)) {
    sides.push_back({{h, raw.next(h)}});
  }
  if (!raw.is_border(twin(h))) {
    sides.push_back({{raw.next(twin(h)), twin(h)}});
  }
  absl::InlinedVector<std::pair<CornerIndex, const Side*>, 16> followers;
  for (AttributeColumn& column : surgeon.table(Element::corner).columns()) {
    for (Side& side : sides) {
      detail::blend_value(column, between(side.ends[0].value, side.ends[1].value, t),
                          side.value.data());
    }
    followers.clear();
    for (std::size_t end = 0; end < (t == 1 ? 1 : 2); ++end) {
      for (const CornerIndex corner : raw.corners(raw.point(sides.front().ends[end]))) {
        const Side* side = std::find_if(sides.begin(), sides.end(), [&](const Side& each) {
          return column.equal(corner.value, each.ends[end].value);
        });
        if (side != sides.end()) {
          followers.emplace_back(corner, side);
        }
      }
    }
    for (const auto& [corner, side] : followers) {
      const std::byte* value =
          t == 1 ? column.bytes(side->ends[1].value).data() : side->value.data();
      detail::copy_value(column.type(), detail::TableAccess::row(column, corner.value), value);
    }
  }
}

/// Takes an edge out of the faces or border on its sides, and merges its two vertices. Unless the
/// edge is a border, at most one of them may be on one.
void contract(Surgeon& surgeon, HalfEdgeIndex h) {
  MeshData& data = surgeon.data;
  const VertexIndex from = data.origin[h];
  const VertexIndex to = data.origin[twin(h)];
  const std::array<std::pair<HalfEdgeIndex, HalfEdgeIndex>, 2> sides = {
      {{data.prev(h), h}, {data.prev(twin(h)), twin(h)}}};
  if (surgeon.raw.is_border(edge_of(h))) {
    data.vertex_half_edge[to] = data.next[data.face[h] ? twin(h) : h];
  } else if (surgeon.raw.is_border(from)) {
    data.vertex_half_edge[to] = data.vertex_half_edge[from];
  } else if (data.vertex_half_edge[to] == twin(h)) {
    data.vertex_half_edge[to] = data.next[h];
  }
  surgeon.set_origin_round(h, to);
  for (const auto& [before, side] : sides) {
    data.next[before] = data.next[side];
    if (const FaceIndex face = data.face[side]; face && data.face_half_edge[face] == side) {
      data.face_half_edge[face] = data.next[side];
    }
  }
  surgeon.erase(edge_of(h));
  surgeon.erase(from);
}

/// Removes a face that has just these two sides left. The face across `lost` takes over `kept`.
void close_gap(Surgeon& surgeon, HalfEdgeIndex kept, HalfEdgeIndex lost) {
  MeshData& data = surgeon.data;
  const HalfEdgeIndex outer = twin(lost);
  const HalfEdgeIndex before = data.prev(outer);
  for (const auto& [gone, heir] : {std::pair(outer, kept), std::pair(lost, twin(kept))}) {
    if (HalfEdgeIndex& leaving = data.vertex_half_edge[data.origin[gone]]; leaving == gone) {
      leaving = heir;
    }
  }
  surgeon.erase(data.face[kept]);
  surgeon.take_place(kept, outer, before);
  surgeon.renew_corner(kept);
  surgeon.merge_flags(edge_of(kept), edge_of(lost));
  surgeon.erase(edge_of(lost));
}

/// It never walks round a triangle's far corner, which may have any number of edges.
void relink(Surgeon& surgeon, HalfEdgeIndex h) {
  const RawMesh raw = surgeon.raw;
  const PointIndex p = raw.point(h);
  const PointIndex q = raw.point(twin(h));
  absl::InlinedVector<std::pair<HalfEdgeIndex, HalfEdgeIndex>, 2> gaps;
  absl::InlinedVector<FaceIndex, 2> flaps;
  for (const HalfEdgeIndex side : {h, twin(h)}) {
    if (raw.is_border(side) || !raw.is_triangle(raw.face(side))) {
      continue;
    }
    const HalfEdgeIndex at_q = side == h ? raw.next(side) : raw.prev(side);
    const HalfEdgeIndex at_p = side == h ? raw.prev(side) : raw.next(side);
    if (!raw.is_border(twin(at_p))) {
      gaps.emplace_back(at_q, at_p);
    } else if (!raw.is_border(twin(at_q))) {
      gaps.emplace_back(at_p, at_q);
    } else {
      flaps.push_back(raw.face(side));
    }
  }
  for (const FaceIndex flap : flaps) {
    surgeon.remove_face(flap);
  }
  if (raw.is_live(h)) {
    // Merging two border vertices across an interior edge would give one vertex two fans.
    if (!raw.is_border(edge_of(h)) && raw.is_border(raw.origin(h)) &&
        raw.is_border(raw.target(h))) {
      contract(surgeon, surgeon.detach(h));
    }
    contract(surgeon, h);
  }
  for (const auto& [kept, lost] : gaps) {
    close_gap(surgeon, kept, lost);
  }
  for (const VertexIndex v : snapshot(raw.vertices(p))) {
    surgeon.attach(v, q);
  }
}

}  // namespace

bool can_collapse(const Mesh& mesh, HalfEdge h) {
  return detail::reason_not_to_collapse(mesh.raw(), mesh.index(h)) == nullptr;
}

absl::StatusOr<Point> collapse_edge(Mesh& mesh, HalfEdge h, double t) {
  const RawMesh raw = mesh.raw();
  const HalfEdgeIndex index = mesh.index(h);
  if (const char* reason = detail::reason_not_to_collapse(raw, index)) {
    return absl::FailedPreconditionError("cannot collapse " + to_string(mesh.edge(h)) + ": " +
                                         reason);
  }
  Surgeon surgeon(mesh);
  if (raw.is_border(edge_of(index))) {
    const HalfEdgeIndex side = raw.is_border(index) ? twin(index) : index;
    if (const HalfEdgeIndex mate = across(raw, side)) {
      surgeon.sew(twin(side), mate);
    }
  }
  const PointIndex p = raw.point(index);
  const PointIndex q = raw.point(twin(index));
  slide_corners(surgeon, index, t);
  surgeon.data.position[q] = detail::mix(raw.position(p), raw.position(q), t);
  if (t != 1) {
    surgeon.table(Element::point).blend(q.value, between(p.value, q.value, t));
    surgeon.table(Element::vertex)
        .blend(raw.target(index).value,
               between(raw.origin(index).value, raw.target(index).value, t));
  }
  relink(surgeon, index);
  surgeon.erase(p);
  return mesh.handle(q);
}

}  // namespace arris
