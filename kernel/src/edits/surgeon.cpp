#include "edits/surgeon.h"

#include <absl/container/inlined_vector.h>
#include <arris/mates.h>

#include <algorithm>
#include <stdexcept>

namespace arris::detail {

void Surgeon::resize(Element kind, std::size_t slots, const Context& context) {
  for_each_array(data, kind,
                 [&](auto& array, std::size_t per_slot) { array.resize(per_slot * slots); });
  TableAccess::resize(table(kind), slots, context);
  if (kind == Element::edge) {
    TableAccess::resize(table(Element::half_edge), 2 * slots, context);
    TableAccess::resize(table(Element::corner), 2 * slots, context);
  }
}

void Surgeon::fill(Element kind, std::uint32_t count) {
  resize(kind, count);
  arena_of(data, kind).fill(count, data.clock);
}

void Surgeon::make_room(Element kind, std::size_t slots, const Context& context) {
  if (slots > kMaxElements) {
    throw std::length_error("a mesh holds at most " + std::to_string(kMaxElements) +
                            " elements of a kind");
  }
  resize(kind, slots, context);
  arena_of(data, kind).make_room(slots);
}

void Surgeon::make_room_for_all(const std::array<std::uint32_t, 4>& slots, Surgeon& edges,
                                const Context& context) {
  const auto [points, vertices, edge_slots, faces] = slots;
  make_room(Element::point, points, context);
  make_room(Element::vertex, vertices, context);
  make_room(Element::face, faces, context);
  // Filling the corners first would send the mesh's largest columns through memory twice.
  AttributeTable& corners = edges.table(Element::corner);
  const std::size_t in_use = edges.raw.half_edge_slots();
  try {
    TableAccess::resize_unset(corners,
                              std::size_t{2} * std::min<std::size_t>(edge_slots, kMaxElements));
    edges.make_room(Element::edge, edge_slots, context);
  } catch (...) {
    edges.make_room(Element::edge, in_use / 2);
    throw;
  }
}

void Surgeon::extend_all(const std::array<std::uint32_t, 4>& slots, Surgeon& edges,
                         const Context& context) {
  data.matching_vertices = std::min(data.matching_vertices, raw.vertex_slots());
  for (std::size_t n = 0; n < slots.size(); ++n) {
    Arena& arena = arena_of(kArenaKinds[n] == Element::edge ? edges.data : data, kArenaKinds[n]);
    arena.extend(slots[n] - arena.slots(), data.clock, context);
  }
}

void Surgeon::grow(Element kind, std::size_t slots) {
  // The arrays' capacity doubles, but rows are readied in short runs, so that spare ones cost no
  // memory.
  const std::size_t ready =
      std::min(kMaxElements, slots + std::clamp<std::size_t>(slots, 16, 1024));
  make_room(kind, std::max(ready, slots + 1));
}

void Surgeon::extend_matching_vertices(std::uint32_t from) {
  if (data.matching_vertices == from) {
    VertexIndex v{from};
    while (v.value < raw.vertex_slots() &&
           (!raw.is_live(v) || data.vertex_point[v].value == v.value)) {
      ++v.value;
    }
    data.matching_vertices = v.value < raw.vertex_slots() ? v.value : VertexIndex::kNull;
  }
}

void Surgeon::take_edges_of(MeshData& other) {
  data.edges = std::move(other.edges);
  data.next = std::move(other.next);
  data.origin = std::move(other.origin);
  data.face = std::move(other.face);
  data.arrival.clear();
  for (const Element kind : {Element::edge, Element::half_edge, Element::corner}) {
    table(kind) = std::move(other.table(kind));
  }
}

VertexIndex Surgeon::copy_vertex(VertexIndex v) {
  const VertexIndex copy = new_vertex(data.vertex_point[v]);
  table(Element::vertex).copy(copy.value, v.value);
  return copy;
}

void Surgeon::erase(PointIndex p) {
  data.points.erase(p.value, data.clock);
  table(Element::point).reset(p.value);
}

PointIndex Surgeon::copy_point(PointIndex p) {
  const PointIndex copy = new_point(data.position[p]);
  table(Element::point).copy(copy.value, p.value);
  return copy;
}

void Surgeon::move_to_point(VertexIndex v, PointIndex point) {
  leave_point(v);
  attach(v, point);
  for (const HalfEdgeIndex h : raw.outgoing(v)) {
    renew(edge_of(h));
  }
}

void Surgeon::leave_point(VertexIndex v) {
  VertexIndex before = v;
  while (data.sibling[before] != v) {
    before = data.sibling[before];
  }
  data.sibling[before] = data.sibling[v];
  if (VertexIndex& first = data.point_vertex[data.vertex_point[v]]; first == v) {
    first = before == v ? VertexIndex{} : before;
  }
}

void Surgeon::erase(VertexIndex v) {
  leave_point(v);
  data.vertices.erase(v.value, data.clock);
  table(Element::vertex).reset(v.value);
}

void Surgeon::erase(EdgeIndex e) {
  data.edges.erase(e.value, data.clock);
  table(Element::edge).reset(e.value);
  for (const HalfEdgeIndex h : {half_edge_of(e, 0), half_edge_of(e, 1)}) {
    table(Element::half_edge).reset(h.value);
    table(Element::corner).reset(h.value);
  }
}

void Surgeon::erase(FaceIndex f) {
  data.faces.erase(f.value, data.clock);
  table(Element::face).reset(f.value);
}

void Surgeon::renew_corner(HalfEdgeIndex h) {
  if (h.value >= data.arrival.size()) {
    data.arrival.resize(data.next.size(), 0);
  }
  data.clock.advance();
  data.arrival[h] = data.clock.now();
}

void Surgeon::set_origin_round(HalfEdgeIndex start, VertexIndex v) {
  HalfEdgeIndex h = start;
  do {
    data.origin[h] = v;
    h = data.rotate(h);
  } while (h != start);
}

void Surgeon::take_place(HalfEdgeIndex to, HalfEdgeIndex from, HalfEdgeIndex before) {
  const FaceIndex face = data.face[from];
  data.next[before] = to;
  data.next[to] = data.next[from];
  data.face[to] = face;
  if (data.face_half_edge[face] == from) {
    data.face_half_edge[face] = to;
  }
  table(Element::half_edge).copy(to.value, from.value);
  table(Element::corner).copy(to.value, from.value);
}

// Two border half-edges that start two fans of one vertex. The smaller fan gets the new vertex.
void Surgeon::part_fans(HalfEdgeIndex staying, HalfEdgeIndex leaving) {
  for (HalfEdgeIndex a = data.rotate(staying), b = data.rotate(leaving); b != leaving;
       a = data.rotate(a), b = data.rotate(b)) {
    if (a == staying) {
      std::swap(staying, leaving);
      break;
    }
  }
  const VertexIndex copy = copy_vertex(data.origin[staying]);
  set_origin_round(leaving, copy);
  data.vertex_half_edge[copy] = leaving;
  data.vertex_half_edge[data.origin[staying]] = staying;
}

void Surgeon::open_gap(HalfEdgeIndex h, HalfEdgeIndex moved) {
  data.face[h] = data.face[twin(moved)] = {};
  table(Element::corner).reset(h.value);
  table(Element::edge).copy(edge_of(moved).value, edge_of(h).value);
}

HalfEdgeIndex Surgeon::detach(HalfEdgeIndex h) {
  const VertexIndex from = data.origin[h];
  const VertexIndex to = data.origin[twin(h)];
  const HalfEdgeIndex out_of_from = data.vertex_half_edge[from];
  const HalfEdgeIndex out_of_to = data.vertex_half_edge[to];
  const HalfEdgeIndex into_from = data.face[out_of_from] ? HalfEdgeIndex{} : data.prev(out_of_from);
  const HalfEdgeIndex into_to = data.face[out_of_to] ? HalfEdgeIndex{} : data.prev(out_of_to);
  const HalfEdgeIndex before = data.prev(h);

  const HalfEdgeIndex moved = new_edge(from, to);
  const HalfEdgeIndex back = twin(moved);
  take_place(moved, h, before);
  open_gap(h, moved);

  data.next[back] = into_from ? out_of_from : h;
  data.next[h] = into_to ? out_of_to : back;
  data.vertex_half_edge[from] = h;
  data.vertex_half_edge[to] = back;
  if (into_from) {
    data.next[into_from] = h;
    part_fans(h, out_of_from);
  }
  if (into_to) {
    data.next[into_to] = back;
    part_fans(out_of_to, back);
  }
  return moved;
}

void Surgeon::sew(HalfEdgeIndex border, HalfEdgeIndex h) {
  const HalfEdgeIndex back = twin(h);
  const HalfEdgeIndex before = data.prev(h);
  struct End {
    HalfEdgeIndex kept;  // These two leave the end's vertices.
    HalfEdgeIndex lost;
    HalfEdgeIndex border_in;  // And these two are the borders that will meet there.
    HalfEdgeIndex border_out;
  };
  const std::array<End, 2> ends = {{{border, h, data.prev(border), data.next[back]},
                                    {twin(border), back, data.prev(back), data.next[border]}}};
  for (const End& end : ends) {
    const VertexIndex kept = data.origin[end.kept];
    const VertexIndex lost = data.origin[end.lost];
    data.vertex_half_edge[kept] = kept == lost ? end.kept : end.border_out;
    if (kept != lost) {
      set_origin_round(end.lost, kept);
      erase(lost);
      data.next[end.border_in] = end.border_out;
    }
  }
  take_place(border, h, before);
  renew_corner(border);
  merge_flags(edge_of(border), edge_of(h));
  erase(edge_of(h));
}

FaceIndex Surgeon::add_loose_face(std::span<const PointIndex> points) {
  const FaceIndex face = new_face();
  const VertexIndex first = new_vertex(points.front());
  absl::InlinedVector<HalfEdgeIndex, 8> sides;
  for (VertexIndex from = first; sides.size() < points.size();) {
    const VertexIndex to =
        sides.size() + 1 < points.size() ? new_vertex(points[sides.size() + 1]) : first;
    sides.push_back(new_edge(std::exchange(from, to), to));
  }
  HalfEdgeIndex before = sides.back();
  for (const HalfEdgeIndex h : sides) {
    data.next[before] = h;
    data.next[twin(h)] = twin(before);
    data.face[h] = face;
    data.face[twin(h)] = {};
    data.vertex_half_edge[data.origin[h]] = twin(before);
    before = h;
  }
  data.face_half_edge[face] = sides.front();
  return face;
}

void Surgeon::sew_round(FaceIndex face) {
  for (const HalfEdgeIndex h : snapshot(raw.corners(face))) {
    if (const HalfEdgeIndex other = across(raw, h);
        other && other != twin(h) && data.face[other] != face) {
      sew(twin(other), h);
    }
  }
}

void Surgeon::remove_face(FaceIndex face) {
  absl::InlinedVector<HalfEdgeIndex, 8> sides(raw.corners(face).begin(), raw.corners(face).end());
  for (HalfEdgeIndex& h : sides) {
    h = data.face[twin(h)] ? detach(h) : h;
  }
  for (const HalfEdgeIndex h : sides) {
    erase(data.origin[h]);
    erase(edge_of(h));
  }
  erase(face);
}

}  // namespace arris::detail
