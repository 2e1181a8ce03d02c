#pragma once

#include <arris/context.h>
#include <arris/mesh.h>

#include <algorithm>
#include <array>
#include <span>

#include "attributes/table_access.h"

namespace arris::detail {

/// The kernel's write access to a mesh: slots, and the few link operations that all edits are made
/// of. Making one ends every walk over the mesh. The caller keeps the invariants.
class Surgeon {
 public:
  explicit Surgeon(Mesh& mesh) : data(mesh.data_), raw(mesh.raw()) { ++data.revision; }

  static const MeshData& read(const Mesh& mesh) { return mesh.data_; }

  /// Gives every array of one kind of element (point, vertex, edge or face) this many slots.
  void resize(Element kind, std::size_t slots, const Context& context = {.threads = 1});
  /// The same, and lets its arena use them. Throws `std::length_error` past `kMaxElements`.
  void make_room(Element kind, std::size_t slots, const Context& context = {.threads = 1});
  /// The same for all of `kArenaKinds` at once, for an edit that sets every new corner's values,
  /// those of borders too. `edges` may be the surgeon of another mesh.
  void make_room_for_all(const std::array<std::uint32_t, 4>& slots, Surgeon& edges,
                         const Context& context);
  /// Then makes all the new slots live. The caller ends with `extend_matching_vertices`.
  void extend_all(const std::array<std::uint32_t, 4>& slots, Surgeon& edges,
                  const Context& context);
  /// Makes this many live elements of a kind that has none. Their links are unset.
  void fill(Element kind, std::uint32_t count);

  // A new element has its attributes' initial values, and links that are unset unless given.
  PointIndex new_point(Vec3 position) {
    const PointIndex p{insert(Element::point, data.points)};
    data.position[p] = position;
    data.point_vertex[p] = {};
    return p;
  }
  VertexIndex new_vertex(PointIndex point) {
    const VertexIndex v{insert(Element::vertex, data.vertices)};
    attach(v, point);
    return v;
  }
  /// Returns the side that runs from `from` to `to`.
  HalfEdgeIndex new_edge(VertexIndex from, VertexIndex to) {
    const HalfEdgeIndex h = half_edge_of({insert(Element::edge, data.edges)});
    data.origin[h] = from;
    data.origin[twin(h)] = to;
    return h;
  }
  FaceIndex new_face() { return {insert(Element::face, data.faces)}; }
  /// Another vertex on the same point, with the same values.
  VertexIndex copy_vertex(VertexIndex v);

  void erase(PointIndex p);
  void erase(VertexIndex v);
  void erase(EdgeIndex e);
  void erase(FaceIndex f);
  void renew(EdgeIndex e) { data.edges.renew(e.value, data.clock); }
  /// Call it when an old half-edge enters an old face, or its corner's handle could come back.
  void renew_corner(HalfEdgeIndex h);

  /// Puts a vertex in its point's ring.
  void attach(VertexIndex v, PointIndex point) {
    data.vertex_point[v] = point;
    if (v.value != point.value) {
      data.matching_vertices = std::min(data.matching_vertices, v.value);
    }
    VertexIndex& first = data.point_vertex[point];
    if (first) {
      data.sibling[v] = std::exchange(data.sibling[first], v);
    } else {
      first = data.sibling[v] = v;
    }
  }

  /// Raises `matching_vertices` as far as it goes, if it stands at `from`.
  void extend_matching_vertices(std::uint32_t from);
  /// Replaces the edges, with all their links and values, by those of other data.
  void take_edges_of(MeshData& other);

  /// Takes a vertex out of its point's ring.
  void leave_point(VertexIndex v);
  /// A new point with the position and the values of another.
  PointIndex copy_point(PointIndex p);
  /// Puts a vertex on another point, and renews its edges.
  void move_to_point(VertexIndex v, PointIndex point);

  /// Makes `v` the origin of every half-edge in the fan round `start`'s origin.
  void set_origin_round(HalfEdgeIndex start, VertexIndex v);

  /// Gives `to` the place of `from` in its face, with its values. `before` leads to `from`.
  void take_place(HalfEdgeIndex to, HalfEdgeIndex from, HalfEdgeIndex before);

  /// Divides a face between the ends of two of its half-edges, A and B. Returns the new side from
  /// A to B, which keeps the face; the part from A round to B becomes a new one.
  HalfEdgeIndex insert_diagonal(HalfEdgeIndex into_a, HalfEdgeIndex into_b) {
    const HalfEdgeIndex a = data.next[into_a];
    const FaceIndex added = new_face();
    const HalfEdgeIndex diagonal = cut_off(added, {into_a, a}, {into_b, data.next[into_b]});
    for (HalfEdgeIndex h = data.next[a]; h != twin(diagonal); h = data.next[h]) {
      data.face[h] = added;
    }
    return diagonal;
  }

  /// The two half-edges that meet at a corner.
  struct Turn {
    HalfEdgeIndex in;
    HalfEdgeIndex out;
  };
  /// All of `insert_diagonal` where the part from A round to B is a triangle.
  HalfEdgeIndex cut_off(FaceIndex added, Turn a, Turn b) {
    const FaceIndex kept = data.face[b.out];
    const HalfEdgeIndex diagonal = new_edge(data.origin[a.out], data.origin[b.out]);
    data.next[a.in] = diagonal;
    data.next[diagonal] = b.out;
    data.next[b.in] = twin(diagonal);
    data.next[twin(diagonal)] = a.out;
    data.face[diagonal] = kept;
    data.face[twin(diagonal)] = data.face[a.out] = data.face[b.in] = added;
    data.face_half_edge[added] = a.out;
    data.face_half_edge[kept] = diagonal;
    table(Element::face).copy(added.value, kept.value);
    table(Element::corner).copy(diagonal.value, a.out.value);
    table(Element::corner).copy(twin(diagonal).value, b.out.value);
    return diagonal;
  }

  /// After `moved` has taken the place of `h`: makes `h` and `moved`'s twin borders, as yet
  /// unlinked.
  void open_gap(HalfEdgeIndex h, HalfEdgeIndex moved);
  /// Moves one side of an interior edge to a new edge, and returns it. `h` becomes a border.
  HalfEdgeIndex detach(HalfEdgeIndex h);
  /// The reverse: `h`, whose twin is a border, moves into the border half-edge that joins the same
  /// points the same way. Its edge is erased, and so are its vertices where they were others.
  void sew(HalfEdgeIndex border, HalfEdgeIndex h);

  /// A face with edges and vertices all its own.
  FaceIndex add_loose_face(std::span<const PointIndex> points);
  /// Sews each border of a face whose only mate is a border that runs the other way.
  void sew_round(FaceIndex face);
  void remove_face(FaceIndex face);

  AttributeTable& table(Element kind) { return data.table(kind); }
  void merge_flags(EdgeIndex to, EdgeIndex from) {
    TableAccess::merge_flags(table(Element::edge), to.value, table(Element::edge), from.value);
  }

  MeshData& data;
  const RawMesh raw;

 private:
  std::uint32_t insert(Element kind, Arena& arena) {
    if (arena.is_full()) [[unlikely]] {
      grow(kind, arena.slots());
    }
    return arena.insert(data.clock);
  }
  ARRIS_NEVER_INLINE void grow(Element kind, std::size_t slots);
  void part_fans(HalfEdgeIndex staying, HalfEdgeIndex leaving);
};

/// Fails, saying why, unless a face can run through these points.
absl::Status check_outline(std::span<const Point> points);

/// Calls `visitor(array, values_per_slot)` on each link array of a kind of element.
template <class Data, class Visitor>
void for_each_array(Data& data, Element kind, const Visitor& visitor) {
  if (kind == Element::point) {
    visitor(data.position, 1);
    visitor(data.point_vertex, 1);
  } else if (kind == Element::vertex) {
    visitor(data.vertex_point, 1);
    visitor(data.sibling, 1);
    visitor(data.vertex_half_edge, 1);
  } else if (kind == Element::face) {
    visitor(data.face_half_edge, 1);
  } else if (kind == Element::edge) {
    visitor(data.next, 2);
    visitor(data.origin, 2);
    visitor(data.face, 2);
  }
}

/// The kinds that have an arena. Half-edges and corners live in the edges' slots.
inline constexpr std::array kArenaKinds = {Element::point, Element::vertex, Element::edge,
                                           Element::face};

template <class Data>
auto& arena_of(Data& data, Element kind) {
  switch (kind) {
    case Element::point:
      return data.points;
    case Element::vertex:
      return data.vertices;
    case Element::face:
      return data.faces;
    default:
      return data.edges;
  }
}

constexpr std::uint32_t rows_per_slot(Element kind) {
  return kind == Element::half_edge || kind == Element::corner ? 2 : 1;
}

/// Whether the link is to `from` is anyone's guess, so this takes no branch.
inline void replace_link(HalfEdgeIndex& link, HalfEdgeIndex from, HalfEdgeIndex to) {
  link.value += (to.value - from.value) * static_cast<std::uint32_t>(link == from);
}

inline HalfEdgeIndex side_from_lower_point(RawMesh raw, EdgeIndex e) {
  return half_edge_of(e, raw.point(half_edge_of(e, 0)) < raw.point(half_edge_of(e, 1)) ? 0 : 1);
}

/// Sources for a value a share `t` of the way from one row to another.
inline std::array<WeightedRow, 2> between(std::uint32_t from, std::uint32_t to, double t) {
  return {{{from, 1 - t}, {to, t}}};
}

/// Exact at both ends, and in any coordinate that the ends share.
inline Vec3 mix(Vec3 from, Vec3 to, double t) { return t == 1 ? to : from + t * (to - from); }

}  // namespace arris::detail
