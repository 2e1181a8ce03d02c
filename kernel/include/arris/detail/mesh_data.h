#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/array.h>
#include <arris/attribute_table.h>
#include <arris/detail/arena.h>
#include <arris/handle.h>
#include <arris/vec.h>

#include <array>
#include <cstdint>

namespace arris {

/// The other side of the same edge.
constexpr HalfEdgeIndex twin(HalfEdgeIndex h) { return {h.value ^ 1U}; }
constexpr EdgeIndex edge_of(HalfEdgeIndex h) { return {h.value >> 1U}; }
/// Side 0 or side 1 of an edge.
constexpr HalfEdgeIndex half_edge_of(EdgeIndex e, std::uint32_t side = 0) {
  return {(2 * e.value) + side};
}

namespace detail {

/// Folds in the face, so that a corner goes stale when its half-edge passes to another face.
constexpr std::uint32_t corner_generation(std::uint32_t of_edge, std::uint32_t of_face,
                                          FaceIndex face) {
  return (of_edge * 0x9E37'79B1U) + (of_face * 0x85EB'CA6BU) + face.value;
}

/// A mesh's storage. It is here only so that reads inline; nothing in it is API.
struct MeshData {
  Arena points;
  Arena vertices;
  Arena edges;
  Arena faces;

  IndexedArray<PointIndex, Vec3> position;
  IndexedArray<PointIndex, VertexIndex> point_vertex;
  IndexedArray<VertexIndex, PointIndex> vertex_point;
  IndexedArray<VertexIndex, VertexIndex> sibling;  // A ring of the vertices on one point.
  IndexedArray<VertexIndex, HalfEdgeIndex> vertex_half_edge;
  IndexedArray<FaceIndex, HalfEdgeIndex> face_half_edge;
  IndexedArray<HalfEdgeIndex, HalfEdgeIndex> next;
  IndexedArray<HalfEdgeIndex, VertexIndex> origin;
  IndexedArray<HalfEdgeIndex, FaceIndex> face;

  // When each half-edge last moved into a face that it may have left before. Most meshes have none.
  IndexedArray<HalfEdgeIndex, std::uint32_t> arrival;
  // Each vertex below this has its point's number, so reads skip `vertex_point`. A point's further
  // vertices come last, so a flaw costs only where it is.
  std::uint32_t matching_vertices = VertexIndex::kNull;

  std::array<AttributeTable, 6> tables;
  GenerationClock clock;
  std::uint64_t revision = 0;

  AttributeTable& table(Element kind) { return tables[static_cast<std::size_t>(kind)]; }
  [[nodiscard]] const AttributeTable& table(Element kind) const {
    return tables[static_cast<std::size_t>(kind)];
  }

  template <Element Kind>
  static constexpr std::uint32_t kPerSlot =
      Kind == Element::half_edge || Kind == Element::corner ? 2 : 1;

  template <Element Kind>
  [[nodiscard]] const Arena& arena() const {
    if constexpr (Kind == Element::point) {
      return points;
    } else if constexpr (Kind == Element::vertex) {
      return vertices;
    } else if constexpr (Kind == Element::face) {
      return faces;
    } else {
      return edges;
    }
  }

  template <Element Kind>
  [[nodiscard]] std::uint32_t slots() const {
    return kPerSlot<Kind> * arena<Kind>().slots();
  }

  template <Element Kind>
  [[nodiscard]] bool is_live(std::uint32_t index) const {
    const bool live = arena<Kind>().is_live(index / kPerSlot<Kind>);
    if constexpr (Kind == Element::corner) {
      return live && face[{index}];
    }
    return live;
  }

  /// The element must be live.
  template <Element Kind>
  [[nodiscard]] Handle<Kind> handle(std::uint32_t index) const {
    const std::uint32_t generation = arena<Kind>().generation(index / kPerSlot<Kind>);
    if constexpr (Kind == Element::corner) {
      const FaceIndex f = face[{index}];
      const std::uint32_t moved = index < arrival.size() ? arrival[{index}] : 0;
      return {{index}, corner_generation(generation, faces.generation(f.value), f) + moved};
    }
    return {{index}, generation};
  }

  [[nodiscard]] PointIndex point(VertexIndex v) const {
    if (v.value < matching_vertices) [[likely]] {
      return {v.value};
    }
    return vertex_point[v];
  }

  [[nodiscard]] HalfEdgeIndex rotate(HalfEdgeIndex h) const { return next[twin(h)]; }

  /// Goes round the face and round the vertex at once, so only the smaller of the two counts.
  [[nodiscard]] HalfEdgeIndex prev(HalfEdgeIndex h) const {
    HalfEdgeIndex along_face = next[h];
    HalfEdgeIndex into_vertex = twin(h);
    while (next[along_face] != h) {
      along_face = next[along_face];
      if (next[along_face] == h) {
        break;
      }
      if (next[into_vertex] == h) {
        return into_vertex;
      }
      into_vertex = twin(next[into_vertex]);
    }
    return along_face;
  }
};

}  // namespace detail
}  // namespace arris

#include <arris/detail/restore_macros.h>
