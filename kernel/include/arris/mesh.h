#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/attribute.h>
#include <arris/attribute_table.h>
#include <arris/detail/compiler.h>
#include <arris/handle.h>
#include <arris/raw_mesh.h>
#include <arris/standard_attributes.h>
#include <arris/vec.h>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace arris {
namespace detail {
class Surgeon;
}

/// The most points, vertices, edges or faces that a mesh holds, of each kind.
inline constexpr std::size_t kMaxElements = 1'000'000'000;

/// A polygon half-edge mesh: always an oriented 2-manifold with borders. A surface that is not
/// one is held as several sheets whose vertices share points.
///
/// Every call that takes a handle throws `StaleHandle` unless the mesh contains it. A copy accepts
/// the handles that were live when it was made. Any number of threads may read one mesh at once.
/// Build one with `<arris/buffers.h>`, and change it with `<arris/edit.h>`.
class Mesh {
  [[nodiscard]] detail::Walks<true> walks() const { return {data_}; }

 public:
  ARRIS_API Mesh() noexcept;
  ARRIS_API Mesh(const Mesh& other);
  /// Leaves `other` empty.
  ARRIS_API Mesh(Mesh&& other) noexcept;
  ARRIS_API Mesh& operator=(const Mesh& other);
  ARRIS_API Mesh& operator=(Mesh&& other) noexcept;
  ARRIS_API ~Mesh();

  /// @name Size
  /// @{
  [[nodiscard]] std::size_t point_count() const { return data_.points.size(); }
  [[nodiscard]] std::size_t vertex_count() const { return data_.vertices.size(); }
  [[nodiscard]] std::size_t edge_count() const { return data_.edges.size(); }
  [[nodiscard]] std::size_t face_count() const { return data_.faces.size(); }
  /// The bytes that links, positions and attributes occupy.
  [[nodiscard]] ARRIS_API std::size_t memory_bytes() const;
  /// Grows with every edit of topology, assignment and rollback. While it stands,
  /// raw indices keep their meaning. Writing a position or a value does not count.
  [[nodiscard]] std::uint64_t revision() const { return data_.revision; }
  /// Makes room for a triangle mesh of this many faces. No handle goes stale.
  ARRIS_API void reserve(std::size_t triangles);
  /// @}

  /// @name Handles and the raw tier
  /// @{
  template <Element Kind>
  [[nodiscard]] bool contains(Handle<Kind> handle) const {
    const std::uint32_t index = handle.index().value;
    return data_.is_live<Kind>(index) &&
           data_.handle<Kind>(index).generation() == handle.generation();
  }
  /// The index of a handle, after checking it.
  template <Element Kind>
  [[nodiscard]] typename Handle<Kind>::IndexType index(Handle<Kind> handle) const {
    if (!contains(handle)) [[unlikely]] {
      detail::throw_stale(Kind, handle.index().value);
    }
    return handle.index();
  }
  /// The handle of the element in a slot; null if the slot is free or the index null.
  template <Element Kind>
  [[nodiscard]] Handle<Kind> handle(Index<Kind> index) const {
    return data_.is_live<Kind>(index.value) ? wrap(index) : Handle<Kind>{};
  }
  [[nodiscard]] RawMesh raw() const { return RawMesh(data_); }
  [[nodiscard]] Column<PointIndex, Vec3> raw_positions() {
    return {data_.position.data(), data_.points.slots()};
  }
  [[nodiscard]] Column<PointIndex, const Vec3> raw_positions() const {
    return {data_.position.data(), data_.points.slots()};
  }
  /// @}

  /// @name Positions
  /// A reference is valid until the next topology edit.
  /// @{
  [[nodiscard]] Vec3& position(Point p) { return data_.position[index(p)]; }
  [[nodiscard]] const Vec3& position(Point p) const { return data_.position[index(p)]; }
  [[nodiscard]] const Vec3& position(Vertex v) const { return raw().position(index(v)); }
  [[nodiscard]] const Vec3& position(Corner c) const { return raw().position(index(c)); }
  /// @}

  /// @name Links
  /// @{
  [[nodiscard]] HalfEdge next(HalfEdge h) const { return wrap(raw().next(index(h))); }
  /// Takes as many steps as the smaller of the face and the vertex has edges.
  [[nodiscard]] HalfEdge prev(HalfEdge h) const { return wrap(raw().prev(index(h))); }
  /// The other side of the same edge. To reach the neighbouring face, prefer `across`.
  [[nodiscard]] HalfEdge twin(HalfEdge h) const { return wrap(arris::twin(index(h))); }
  [[nodiscard]] Vertex origin(HalfEdge h) const { return wrap(raw().origin(index(h))); }
  [[nodiscard]] Vertex target(HalfEdge h) const { return wrap(raw().target(index(h))); }
  [[nodiscard]] Edge edge(HalfEdge h) const { return wrap(edge_of(index(h))); }
  /// Null on a border.
  [[nodiscard]] Face face(HalfEdge h) const { return handle(raw().face(index(h))); }
  /// The corner that `h` leaves. Null on a border.
  [[nodiscard]] Corner corner(HalfEdge h) const {
    return is_border(h) ? Corner{} : data_.handle<Element::corner>(h.index().value);
  }

  /// A side of the edge that has a face.
  [[nodiscard]] HalfEdge half_edge(Edge e) const {
    const HalfEdgeIndex h = half_edge_of(index(e));
    return wrap(raw().is_border(h) ? arris::twin(h) : h);
  }
  [[nodiscard]] HalfEdge half_edge(Face f) const { return wrap(raw().half_edge(index(f))); }
  /// A half-edge that leaves the vertex: the border one, if there is one.
  [[nodiscard]] HalfEdge half_edge(Vertex v) const { return wrap(raw().half_edge(index(v))); }
  /// The half-edge that leaves the corner along its face.
  [[nodiscard]] HalfEdge half_edge(Corner c) const { return wrap(index(c)); }

  [[nodiscard]] Face face(Corner c) const { return wrap(raw().face(index(c))); }
  [[nodiscard]] Vertex vertex(Corner c) const { return wrap(raw().origin(index(c))); }
  /// One of the point's vertices. Null if no face uses the point.
  [[nodiscard]] Vertex vertex(Point p) const { return handle(raw().vertex(index(p))); }
  [[nodiscard]] Point point(Corner c) const { return wrap(raw().point(index(c))); }
  [[nodiscard]] Point point(Vertex v) const { return wrap(raw().point(index(v))); }

  /// A border lacks a face on one side. It may be cut or open: see `<arris/mates.h>`.
  [[nodiscard]] bool is_border(HalfEdge h) const { return raw().is_border(index(h)); }
  [[nodiscard]] bool is_border(Edge e) const { return raw().is_border(index(e)); }
  [[nodiscard]] bool is_border(Vertex v) const { return raw().is_border(index(v)); }
  [[nodiscard]] bool is_triangle(Face f) const { return raw().is_triangle(index(f)); }
  /// The number of a face's corners.
  [[nodiscard]] ARRIS_API std::size_t degree(Face f) const;
  /// The number of a vertex's edges.
  [[nodiscard]] ARRIS_API std::size_t degree(Vertex v) const;
  /// @}

  /// @name Walks
  /// Forward ranges of handles, which work with `std::ranges`. A walk throws `StaleHandle` if it
  /// goes on after a topology edit: to edit as you go, walk a `snapshot`.
  /// @{
  [[nodiscard]] auto points() const { return walks().all<Element::point>(); }
  [[nodiscard]] auto vertices() const { return walks().all<Element::vertex>(); }
  [[nodiscard]] auto edges() const { return walks().all<Element::edge>(); }
  [[nodiscard]] auto half_edges() const { return walks().all<Element::half_edge>(); }
  [[nodiscard]] auto faces() const { return walks().all<Element::face>(); }
  [[nodiscard]] auto corners() const { return walks().all<Element::corner>(); }

  /// Round a face, counter-clockwise.
  [[nodiscard]] auto points(Face f) const { return walks().round<detail::AtPoint>(index(f)); }
  [[nodiscard]] auto vertices(Face f) const { return walks().round<detail::AtVertex>(index(f)); }
  [[nodiscard]] auto edges(Face f) const { return walks().round<detail::AtEdge>(index(f)); }
  [[nodiscard]] auto half_edges(Face f) const {
    return walks().round<detail::AtHalfEdge>(index(f));
  }
  [[nodiscard]] auto corners(Face f) const { return walks().round<detail::AtCorner>(index(f)); }
  /// From `h` round its face or its border.
  [[nodiscard]] auto loop(HalfEdge h) const { return walks().round<detail::AtHalfEdge>(index(h)); }

  /// Round a vertex, clockwise.
  [[nodiscard]] auto outgoing(Vertex v) const {
    return walks().round<detail::AtHalfEdge>(index(v));
  }
  [[nodiscard]] auto neighbors(Vertex v) const { return walks().round<detail::Target>(index(v)); }
  [[nodiscard]] auto edges(Vertex v) const { return walks().round<detail::AtEdge>(index(v)); }
  [[nodiscard]] auto faces(Vertex v) const { return walks().round<detail::AtFace>(index(v)); }
  [[nodiscard]] auto corners(Vertex v) const { return walks().round<detail::AtCorner>(index(v)); }

  /// Round each of a point's vertices in turn.
  [[nodiscard]] auto vertices(Point p) const { return walks().siblings(index(p)); }
  [[nodiscard]] auto outgoing(Point p) const { return walks().round<detail::AtHalfEdge>(index(p)); }
  [[nodiscard]] auto faces(Point p) const { return walks().round<detail::AtFace>(index(p)); }
  [[nodiscard]] auto corners(Point p) const { return walks().round<detail::AtCorner>(index(p)); }
  /// @}

  /// @name Attributes
  /// Adding or removing one leaves every other handle, reference and column valid.
  /// @{

  /// Adds the column, or finds it if it is there. Throws `std::invalid_argument` if the name is
  /// taken by another type, or the rules do not suit the type.
  template <class On, class T>
  Attribute<On, T> add_attribute(const AttributeKey<On, T>& key) {
    return Attribute<On, T>(
        attributes<On>().add(key.name, value_type_of<T>(), key.rules, &key.initial));
  }
  /// The same, on the context's threads: a large column's pages take long to map.
  template <class On, class T>
  Attribute<On, T> add_attribute(const AttributeKey<On, T>& key, const Context& context) {
    return Attribute<On, T>(
        attributes<On>().add(key.name, value_type_of<T>(), key.rules, &key.initial, context));
  }
  /// Null if there is no column of that name and type.
  template <class On, class T>
  [[nodiscard]] Attribute<On, T> find_attribute(const AttributeKey<On, T>& key) const {
    return Attribute<On, T>(attributes<On>().id_of(key.name, value_type_of<T>()));
  }
  template <class On, class T>
  void remove_attribute(Attribute<On, T> attribute) {
    attributes<On>().remove(attributes<On>().at(attribute.id_).name());
  }
  template <class On, class T>
  [[nodiscard]] bool contains(Attribute<On, T> attribute) const {
    return attributes<On>().search(attribute.id_) != nullptr;
  }

  /// One element's value. The reference is valid until the next topology edit.
  template <class On, class T>
  [[nodiscard]] const T& value(Attribute<On, T> attribute, On element) const {
    return raw_values(attribute)[index(element)];
  }
  template <class On, class T>
  [[nodiscard]] T& value(Attribute<On, T> attribute, On element) {
    return raw_values(attribute)[index(element)];
  }

  template <class On, class T>
  [[nodiscard]] Column<typename On::IndexType, const T> raw_values(
      Attribute<On, T> attribute) const {
    return {reinterpret_cast<const T*>(attributes<On>().at(attribute.id_).data_.data()),
            data_.slots<On::kElement>()};
  }
  template <class On, class T>
  [[nodiscard]] Column<typename On::IndexType, T> raw_values(Attribute<On, T> attribute) {
    const auto values = std::as_const(*this).raw_values(attribute);
    return {const_cast<T*>(values.data()), values.size()};
  }
  /// The values under a key, or an empty column if the mesh has no such attribute.
  template <class On, class T>
  [[nodiscard]] Column<typename On::IndexType, const T> raw_values(
      const AttributeKey<On, T>& key) const {
    const Attribute<On, T> attribute = find_attribute(key);
    return attribute ? raw_values(attribute) : Column<typename On::IndexType, const T>{};
  }

  /// Every attribute on one kind of element, whatever its type: `mesh.attributes<Corner>()`.
  template <class On>
  [[nodiscard]] const AttributeTable& attributes() const {
    return data_.table(On::kElement);
  }
  template <class On>
  [[nodiscard]] AttributeTable& attributes() {
    return data_.table(On::kElement);
  }
  [[nodiscard]] const AttributeTable& attributes(Element kind) const { return data_.table(kind); }
  [[nodiscard]] AttributeTable& attributes(Element kind) { return data_.table(kind); }
  /// @}

 private:
  friend class detail::Surgeon;

  template <Element Kind>
  [[nodiscard]] Handle<Kind> wrap(Index<Kind> index) const {
    return data_.handle<Kind>(index.value);
  }

  detail::MeshData data_;
};

/// Every kind of element, for loops over `Mesh::attributes`.
inline constexpr std::array<Element, 6> kAllElements = {Element::point, Element::vertex,
                                                        Element::edge,  Element::half_edge,
                                                        Element::face,  Element::corner};

/// What a walk yields now, to loop over while editing the mesh.
template <class Range>
[[nodiscard]] auto snapshot(Range&& walk) {
  std::vector<std::remove_cvref_t<decltype(*walk.begin())>> elements;
  for (const auto element : walk) {
    elements.push_back(element);
  }
  return elements;
}

}  // namespace arris

#include <arris/detail/restore_macros.h>
