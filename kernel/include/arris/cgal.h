#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/graph.h>

#include <type_traits>

/// @file
/// Makes `Mesh` a `FaceListGraph` and a `HalfedgeListGraph`, for the CGAL algorithms that only
/// read. They see its sheets, so a cut is a border to them. Those that need positions take a
/// `CgalView`; for those that edit, see `<arris/cgal_editor.h>`. Neither header includes anything
/// of CGAL.

namespace arris {

/// @name CGAL's functions
/// @{
inline auto halfedges(const Mesh& mesh) {
  return GraphRange(mesh.half_edges().begin(), mesh.half_edges().end());
}
inline auto faces(const Mesh& mesh) { return GraphRange(mesh.faces().begin(), mesh.faces().end()); }
/// These two count free slots too.
inline std::size_t num_halfedges(const Mesh& mesh) { return mesh.raw().half_edge_slots(); }
inline std::size_t num_faces(const Mesh& mesh) { return mesh.raw().face_slots(); }

inline HalfEdge next(HalfEdge h, const Mesh& mesh) { return mesh.next(h); }
inline HalfEdge prev(HalfEdge h, const Mesh& mesh) { return mesh.prev(h); }
inline HalfEdge opposite(HalfEdge h, const Mesh& mesh) { return mesh.twin(h); }
inline Vertex source(HalfEdge h, const Mesh& mesh) { return mesh.origin(h); }
inline Vertex target(HalfEdge h, const Mesh& mesh) { return mesh.target(h); }
inline Face face(HalfEdge h, const Mesh& mesh) { return mesh.face(h); }
inline DirectedEdge edge(HalfEdge h, const Mesh& /*mesh*/) { return {h}; }
inline std::size_t degree(Face f, const Mesh& mesh) { return mesh.degree(f); }

inline HalfEdge halfedge(DirectedEdge e, const Mesh& /*mesh*/) { return e.half_edge; }
inline HalfEdge halfedge(Face f, const Mesh& mesh) { return mesh.half_edge(f); }
/// One that reaches the vertex, where `Mesh::half_edge` leaves it.
inline HalfEdge halfedge(Vertex v, const Mesh& mesh) { return mesh.twin(mesh.half_edge(v)); }
inline std::pair<HalfEdge, bool> halfedge(Vertex from, Vertex to, const Mesh& mesh) {
  const auto [e, found] = edge(from, to, mesh);
  return {e.half_edge, found};
}
/// @}

/// A readable property map from a vertex to its position, as a `Point3` such as CGAL's `Point_3`.
template <class Point3>
struct PointMap {
  using key_type = Vertex;
  using value_type = Point3;
  using reference = Point3;
  using category = boost::readable_property_map_tag;

  const Mesh* mesh = nullptr;

  Point3 operator[](Vertex v) const {
    const Vec3& p = mesh->position(v);
    return Point3(p.x, p.y, p.z);
  }
  friend Point3 get(PointMap map, Vertex v) { return map[v]; }
};

/// The same graph as the mesh, with points of type `Point3`. The mesh must outlive it.
template <class Point3>
class CgalView {
 public:
  static constexpr bool kIsMeshView = true;

  explicit CgalView(const Mesh& mesh) : mesh_(&mesh) {}
  explicit CgalView(Mesh&& temporary) = delete;

  operator const Mesh&() const { return *mesh_; }

 private:
  const Mesh* mesh_;
};

namespace detail {

// CGAL's tags are plain enumerations, which cannot be declared ahead. Their enumerators tell them.
template <class Tag>
concept PointTag = requires { Tag::vertex_point; };
template <class Tag>
concept HalfEdgeIndexTag = requires { Tag::halfedge_index; };
template <class Tag>
concept FaceIndexTag = requires { Tag::face_index; };
template <class Tag>
concept IndexTag =
    HalfEdgeIndexTag<Tag> || FaceIndexTag<Tag> || std::same_as<Tag, boost::vertex_index_t> ||
    std::same_as<Tag, boost::edge_index_t>;

/// Stands in for `CGAL::Tag_true`, which is a class in some versions and an alias in others.
struct TrueTag {
  using type = TrueTag;
  static constexpr bool value = true;

  template <class Tag>
    requires(Tag::value)
  operator Tag() const {
    return {};
  }
};

}  // namespace detail

/// @name CGAL's property maps
/// @{
template <detail::PointTag Tag, class Point3>
PointMap<Point3> get(Tag /*tag*/, const CgalView<Point3>& view) {
  return {&detail::mesh_under(view)};
}
template <detail::HalfEdgeIndexTag Tag>
IndexMap<HalfEdge> get(Tag /*tag*/, const Mesh& mesh) {
  return {&mesh};
}
template <detail::FaceIndexTag Tag>
IndexMap<Face> get(Tag /*tag*/, const Mesh& mesh) {
  return {&mesh};
}
/// @}

}  // namespace arris

/// @cond
template <arris::detail::SheetGraph Graph, arris::detail::HalfEdgeIndexTag Tag>
struct boost::property_map<Graph, Tag>
    : arris::detail::MapTraits<arris::IndexMap<arris::HalfEdge>> {};
template <arris::detail::SheetGraph Graph, arris::detail::FaceIndexTag Tag>
struct boost::property_map<Graph, Tag> : arris::detail::MapTraits<arris::IndexMap<arris::Face>> {};
template <class Point3, arris::detail::PointTag Tag>
struct boost::property_map<arris::CgalView<Point3>, Tag>
    : arris::detail::MapTraits<arris::PointMap<Point3>> {};
template <class Point3, arris::detail::PointTag Tag>
struct boost::property_map<const arris::CgalView<Point3>, Tag>
    : arris::detail::MapTraits<arris::PointMap<Point3>> {};

namespace CGAL {
template <typename Graph, typename PropertyTag>
struct graph_has_property;

template <arris::detail::SheetGraph Graph, arris::detail::IndexTag Tag>
struct graph_has_property<Graph, Tag> : arris::detail::TrueTag {};
template <class Point3, arris::detail::PointTag Tag>
struct graph_has_property<arris::CgalView<Point3>, Tag> : arris::detail::TrueTag {};
}  // namespace CGAL
/// @endcond

#include <arris/detail/restore_macros.h>
