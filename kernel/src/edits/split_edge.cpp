#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/raw_edit.h>

#include "edits/ring_search.h"
#include "edits/surgeon.h"

namespace arris {

using detail::between;
using detail::Surgeon;

ARRIS_FLATTEN PointIndex raw_add_point_between(Mesh& mesh, PointIndex from, PointIndex to,
                                               double t) {
  Surgeon surgeon(mesh);
  const PointIndex point =
      surgeon.new_point(detail::mix(surgeon.raw.position(from), surgeon.raw.position(to), t));
  surgeon.table(Element::point).blend(point.value, between(from.value, to.value, t));
  return point;
}

ARRIS_FLATTEN HalfEdgeIndex raw_split_edge(Mesh& mesh, HalfEdgeIndex h, PointIndex point, double t,
                                           Triangles triangles) {
  Surgeon surgeon(mesh);
  detail::MeshData& data = surgeon.data;
  // h runs from a to b, and `back` from b to a. They keep the half at a.
  const HalfEdgeIndex back = twin(h);
  const VertexIndex a = surgeon.raw.origin(h);
  const VertexIndex b = data.origin[back];
  const HalfEdgeIndex after_h = data.next[h];
  const HalfEdgeIndex after_back = data.next[back];
  const HalfEdgeIndex before_back = data.prev(back);
  const FaceIndex left = data.face[h];
  const FaceIndex right = data.face[back];
  const HalfEdgeIndex third = data.next[after_h];
  const bool bisect_left = triangles == Triangles::bisect && left && data.next[third] == h;
  const bool bisect_right =
      triangles == Triangles::bisect && right && data.next[after_back] == before_back;

  surgeon.renew(edge_of(h));
  const VertexIndex middle = surgeon.new_vertex(point);
  const HalfEdgeIndex second = surgeon.new_edge(middle, b);
  const HalfEdgeIndex second_back = twin(second);
  data.origin[back] = middle;
  data.next[h] = second;
  data.next[second] = after_h;
  data.next[before_back] = second_back;
  data.next[second_back] = back;
  data.face[second] = left;
  data.face[second_back] = right;
  data.vertex_half_edge[middle] = left ? back : second;
  detail::replace_link(data.vertex_half_edge[b], back, second_back);

  surgeon.table(Element::vertex).blend(middle.value, between(a.value, b.value, t));
  surgeon.table(Element::edge).copy(edge_of(second).value, edge_of(h).value);
  surgeon.table(Element::half_edge).copy(second.value, h.value);
  surgeon.table(Element::half_edge).copy(second_back.value, back.value);
  AttributeTable& corners = surgeon.table(Element::corner);
  if (left) {
    corners.blend(second.value, between(h.value, after_h.value, t));
  }
  if (right) {
    corners.copy(second_back.value, back.value);
    corners.blend(back.value, between(after_back.value, second_back.value, t));
    detail::replace_link(data.face_half_edge[right], back, second_back);
  }

  if (bisect_left) {
    surgeon.cut_off(surgeon.new_face(), {h, second}, {after_h, third});
  }
  if (bisect_right) {
    surgeon.cut_off(surgeon.new_face(), {second_back, back}, {after_back, before_back});
  }
  return second;
}

Point split_edge(Mesh& mesh, HalfEdge h, double t, Triangles triangles) {
  const RawMesh raw = mesh.raw();
  const detail::MeshData& data = Surgeon::read(mesh);
  const HalfEdgeIndex own = mesh.index(h);
  const PointIndex from = raw.point(own);
  const PointIndex to = raw.point(twin(own));
  for (const HalfEdgeIndex side : {own, twin(own)}) {
    ARRIS_PREFETCH(&raw.position(side));
    ARRIS_PREFETCH(&data.sibling[raw.origin(side)]);
    ARRIS_PREFETCH(&data.vertex_half_edge[raw.origin(side)]);
    ARRIS_PREFETCH(data.face_half_edge.data() + (raw.face(side) ? raw.face(side).value : 0));
    detail::fetch_links(data, raw.next(side));
    detail::fetch_links(data, raw.next(raw.next(side)));
  }
  std::vector<HalfEdgeIndex> all;
  if (!detail::surely_leads_nowhere(data, own, raw.target(own))) {
    find_half_edges(raw, from, to, all);
  }
  const std::span<const HalfEdgeIndex> group = all.empty() ? std::span(&own, 1) : all;
  const PointIndex point = raw_add_point_between(mesh, from, to, t);
  for (const HalfEdgeIndex member : group) {
    raw_split_edge(mesh, member, point, t, triangles);
  }
  return mesh.handle(point);
}

Point split_edge(Mesh& mesh, Edge edge, Triangles triangles) {
  detail::fetch_links(Surgeon::read(mesh), half_edge_of(edge.index()));
  return split_edge(mesh, mesh.half_edge(edge), 0.5, triangles);
}

}  // namespace arris
