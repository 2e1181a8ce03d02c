#include <arris/bulk_edit.h>

#include "buffers/connect.h"
#include "edits/surgeon.h"
#include "storage/remap_data.h"

namespace arris {
namespace {

/// Gives the mesh the vertices and edges of `from`, whose points and faces stand for the listed
/// ones.
void adopt_links(detail::Surgeon& surgeon, detail::MeshData& from,
                 std::span<const PointIndex> points, std::span<const RawTriangle> triangles) {
  detail::MeshData& to = surgeon.data;
  for (std::uint32_t n = 0; n < points.size(); ++n) {
    to.point_vertex[points[n]] = from.point_vertex[{n}];
  }
  for (std::uint32_t n = 0; n < triangles.size(); ++n) {
    to.face_half_edge[triangles[n].face] = from.face_half_edge[{n}];
  }
  for (PointIndex& point : std::span(from.vertex_point).first(from.vertices.slots())) {
    point = points[point.value];
  }
  for (FaceIndex& face : std::span(from.face).first(from.slots<Element::half_edge>())) {
    face = face ? triangles[face.value].face : face;
  }
  to.vertices = std::move(from.vertices);
  to.vertex_point = std::move(from.vertex_point);
  to.sibling = std::move(from.sibling);
  to.vertex_half_edge = std::move(from.vertex_half_edge);
  to.matching_vertices = 0;
  surgeon.take_edges_of(from);
  to.clock.advance();
  to.vertices.restamp(to.clock);
  to.edges.restamp(to.clock);
}

void adopt_values(detail::MeshData& to, detail::MeshData& linked, std::span<const CornerIndex> made,
                  std::span<const RawTriangle> triangles) {
  using detail::TableAccess;
  Array<std::uint32_t> corners(linked.face.size(), detail::kGone);
  Array<std::uint32_t> sides = corners;
  Array<std::uint32_t> edges(linked.face.size() / 2, detail::kGone);
  Array<std::uint32_t> vertices(linked.vertex_point.size(), detail::kGone);
  for (std::size_t n = 0; n < made.size(); ++n) {
    const CornerIndex corner = triangles[n / 3].corners[n % 3];
    const HalfEdgeIndex side = triangles[n / 3].sides[n % 3];
    corners[made[n].value] = corner.value;
    sides[made[n].value] = side.value;
    edges[edge_of(made[n]).value] = edge_of(side).value;
    vertices[linked.origin[made[n]].value] = to.origin[corner].value;
  }
  AttributeTable on_edges = TableAccess::gather(to.table(Element::edge), edges);
  for (std::size_t n = 0; n < made.size() && !on_edges.empty(); ++n) {
    TableAccess::merge_flags(on_edges, edge_of(made[n]).value, to.table(Element::edge),
                             sides[made[n].value] / 2);
  }
  linked.table(Element::edge) = std::move(on_edges);
  linked.table(Element::corner) = TableAccess::gather(to.table(Element::corner), corners);
  linked.table(Element::half_edge) = TableAccess::gather(to.table(Element::half_edge), sides);
  to.table(Element::vertex) = TableAccess::gather(to.table(Element::vertex), vertices);
}

}  // namespace

Array<CornerIndex> raw_relink_triangles(Mesh& mesh, std::span<const RawTriangle> triangles,
                                        const Context& context) {
  detail::Surgeon surgeon(mesh);
  detail::MeshData& data = surgeon.data;
  IndexedArray<PointIndex, std::uint32_t> numbers(data.points.slots(), detail::kGone);
  std::vector<bool> stays(data.faces.slots());
  Array<PointIndex> points;
  Array<std::uint32_t> indices;
  indices.reserve(3 * triangles.size());
  for (const RawTriangle& triangle : triangles) {
    stays[triangle.face.value] = true;
    for (const PointIndex p : triangle.points) {
      if (numbers[p] == detail::kGone) {
        numbers[p] = static_cast<std::uint32_t>(points.size());
        points.push_back(p);
      }
      indices.push_back(numbers[p]);
    }
  }
  Mesh linked;
  detail::Surgeon linker(linked);
  linker.fill(Element::point, static_cast<std::uint32_t>(points.size()));
  BufferMap map = detail::connect(linker, indices, {}, context);
  adopt_values(data, linker.data, map.corners, triangles);
  adopt_links(surgeon, linker.data, points, triangles);
  for (std::uint32_t slot = data.points.slots(); slot-- > 0;) {
    if (data.points.is_live(slot) && data.point_vertex[{slot}] &&
        numbers[{slot}] == detail::kGone) {
      data.points.erase(slot, data.clock);
    }
  }
  for (std::uint32_t slot = data.faces.slots(); slot-- > 0;) {
    if (data.faces.is_live(slot) && !stays[slot]) {
      data.faces.erase(slot, data.clock);
    }
  }
  return std::move(map.corners);
}

}  // namespace arris
