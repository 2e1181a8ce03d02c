#include <arris/buffers.h>
#include <arris/mates.h>
#include <arris/operators/split_sheets.h>

#include <vector>

namespace arris {
namespace {

struct NewPoints {
  /// For each vertex slot.
  std::vector<std::uint32_t> of_vertex;
  /// For each new point, the one that it copies.
  std::vector<PointIndex> sources;
};

/// A point for each group of vertices that hang together by edges of two faces.
NewPoints number_sheets(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const MateTable mates(mesh, MateTable::Scope::borders);
  NewPoints points{std::vector(raw.vertex_slots(), PointIndex::kNull), {}};
  std::vector<VertexIndex> pending;
  const auto held = mesh.raw_values(attributes::kHeld);
  const auto reach = [&](VertexIndex vertex) {
    if (points.of_vertex[vertex.value] == PointIndex::kNull) {
      points.of_vertex[vertex.value] = static_cast<std::uint32_t>(points.sources.size() - 1);
      pending.push_back(vertex);
    }
  };
  for (const PointIndex point : raw.points()) {
    if (!raw.vertex(point)) {
      points.sources.push_back(point);
    }
    for (const VertexIndex first : raw.vertices(point)) {
      if (points.of_vertex[first.value] != PointIndex::kNull) {
        continue;
      }
      // The sheets at a held point may hang together by faces that are not here.
      if (held.empty() || !held[point] || first == *raw.vertices(point).begin()) {
        points.sources.push_back(point);
      }
      for (reach(first); !pending.empty();) {
        const VertexIndex vertex = pending.back();
        pending.pop_back();
        for (const HalfEdgeIndex h : raw.outgoing(vertex)) {
          const EdgeIndex edge = edge_of(h);
          const EdgeIndex mate = mates.next(edge);
          if (mate != edge && mates.next(mate) == edge && raw.is_border(edge) &&
              raw.is_border(mate)) {
            const HalfEdgeIndex side = half_edge_of(mate);
            reach(raw.point(side) == point ? raw.origin(side) : raw.target(side));
          }
        }
      }
    }
  }
  return points;
}

void carry_attributes(const Mesh& from, Mesh& to, const NewPoints& points, const BufferMap& map) {
  const auto transfer = [&](Element kind) {
    return AttributeTransfer(to.attributes(kind), from.attributes(kind));
  };
  const AttributeTransfer of_points = transfer(Element::point);
  const AttributeTransfer of_vertices = transfer(Element::vertex);
  const AttributeTransfer of_edges = transfer(Element::edge);
  const AttributeTransfer of_half_edges = transfer(Element::half_edge);
  const AttributeTransfer of_faces = transfer(Element::face);
  const AttributeTransfer of_corners = transfer(Element::corner);
  for (std::uint32_t point = 0; point < points.sources.size(); ++point) {
    of_points.copy(point, points.sources[point].value);
  }
  const RawMesh raw = from.raw();
  auto new_face = map.faces.begin();
  auto new_corner = map.corners.begin();
  for (const FaceIndex face : raw.faces()) {
    of_faces.copy(new_face++->value, face.value);
    for (const CornerIndex corner : raw.corners(face)) {
      const CornerIndex copy = *new_corner++;
      of_corners.copy(copy.value, corner.value);
      of_half_edges.copy(copy.value, corner.value);
      of_edges.copy(edge_of(copy).value, edge_of(corner).value);
      of_vertices.copy(to.raw().origin(copy).value, raw.origin(corner).value);
      if (to.raw().is_border(twin(copy))) {
        of_half_edges.copy(twin(copy).value, twin(corner).value);
      }
    }
  }
}

}  // namespace

absl::StatusOr<Report> split_sheets(Mesh& mesh, const SplitSheetsOptions& /*options*/,
                                    const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  const NewPoints points = number_sheets(mesh);
  Report report;
  report.add("points_added", points.sources.size() - mesh.point_count());
  if (points.sources.size() == mesh.point_count()) {
    return report;
  }
  const RawMesh raw = mesh.raw();
  Array<Vec3> positions;
  for (const PointIndex source : points.sources) {
    positions.push_back(raw.position(source));
  }
  Array<std::uint32_t> indices;
  Array<std::uint32_t> sizes;
  for (const FaceIndex face : raw.faces()) {
    sizes.push_back(0);
    for (const VertexIndex vertex : raw.vertices(face)) {
      indices.push_back(points.of_vertex[vertex.value]);
      ++sizes.back();
    }
  }
  BufferMap map;
  ARRIS_ASSIGN(Mesh parted,
               from_buffers({.positions = positions, .indices = indices, .face_sizes = sizes}, &map,
                            context));
  carry_attributes(mesh, parted, points, map);
  ARRIS_TRY(context.checkpoint(1));
  mesh = std::move(parted);
  return report;
}

}  // namespace arris
