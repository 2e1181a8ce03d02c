// Handles, with the links and walks between them.

#include <arris/mates.h>
#include <arris/measure.h>

#include "arrays.h"
#include "bindings.h"
#include "rows.h"

namespace arris::python {
namespace {

template <class Kind>
std::optional<Kind> unless_null(Kind handle) {
  return handle ? std::optional(handle) : std::nullopt;
}

/// A method for each of these kinds of handle, from `ask(mesh, handle)`.
template <class... Kinds, class Ask>
void def_question(MeshClass& mesh, const char* name, Ask ask, const char* doc) {
  (mesh.def(
       name, [ask](const MeshRef& self, Kinds element) { return ask(self.read(), element); },
       "element"_a, doc),
   ...);
}

/// Python gets a list, which it can loop over while it edits.
template <class... Kinds, class Walk>
void def_walk(MeshClass& mesh, const char* name, Walk walk, const char* doc) {
  def_question<Kinds...>(
      mesh, name, [walk](const Mesh& m, auto element) { return snapshot(walk(m, element)); }, doc);
}

template <class Kind>
std::vector<Kind> every(const MeshRef& self) {
  const Mesh& mesh = self.read();
  return gathered<Kind>(mesh, Kind::kElement, [&](std::uint32_t slot) {
    const auto handle = mesh.handle(typename Kind::IndexType{slot});
    if constexpr (std::is_same_v<Kind, Corner>) {
      return mesh.corner(handle);
    } else {
      return handle;
    }
  });
}

template <class Kind>
void bind_handle(nb::module_& module, const char* name, const char* doc) {
  nb::class_<Kind>(module, name, doc)
      .def(
          "__eq__",
          [](Kind a, const nb::object& b) {
            return nb::isinstance<Kind>(b) && a == nb::cast<Kind>(b);
          },
          "other"_a.none())
      .def("__hash__", [](Kind handle) { return handle.index().value; })
      .def("__repr__", [](Kind handle) { return '<' + to_string(handle) + '>'; });
}

template <class... Kinds>
void bind_for_every_kind(MeshClass& mesh) {
  def_question<Kinds...>(
      mesh, "__contains__", [](const Mesh& m, auto element) { return m.contains(element); },
      "Whether a handle is live, and this mesh's.");
  (mesh.def(
       "rows",
       [](const MeshRef& self, const std::vector<Kinds>& elements) {
         const std::vector<Row> all = rows_by_slot(self.read(), Kinds::kElement);
         std::vector<Row> rows(elements.size());
         std::ranges::transform(elements, rows.begin(),
                                [&](auto each) { return all[self.read().index(each).value]; });
         return to_numpy(std::move(rows));
       },
       "elements"_a, "The row of each element in the mesh's arrays. Ask for many at once."),
   ...);
}

void bind_links(MeshClass& mesh) {
  using M = const Mesh&;
  def_question<HalfEdge>(
      mesh, "next", [](M m, HalfEdge h) { return m.next(h); },
      "The one after it, round its face or border.");
  def_question<HalfEdge>(
      mesh, "prev", [](M m, HalfEdge h) { return m.prev(h); }, "The one before it.");
  def_question<HalfEdge>(
      mesh, "twin", [](M m, HalfEdge h) { return m.twin(h); }, "The other side of its edge.");
  def_question<HalfEdge>(
      mesh, "across", [](M m, HalfEdge h) { return unless_null(across(m, h)); },
      "The neighbouring face's side of the edge, over a cut too.");
  def_question<HalfEdge>(
      mesh, "origin", [](M m, HalfEdge h) { return m.origin(h); }, "The vertex that it leaves.");
  def_question<HalfEdge>(
      mesh, "target", [](M m, HalfEdge h) { return m.target(h); }, "The vertex that it reaches.");
  def_question<HalfEdge>(mesh, "edge", [](M m, HalfEdge h) { return m.edge(h); }, "Its edge.");
  def_question<HalfEdge>(
      mesh, "corner", [](M m, HalfEdge h) { return unless_null(m.corner(h)); },
      "The corner that it leaves; None on a border.");
  def_question<HalfEdge>(
      mesh, "face", [](M m, HalfEdge h) { return unless_null(m.face(h)); }, "None on a border.");
  def_question<Corner>(mesh, "face", [](M m, Corner c) { return m.face(c); }, "Its face.");
  def_question<Edge, Face, Vertex, Corner>(
      mesh, "half_edge", [](M m, auto e) { return m.half_edge(e); }, "One of its half-edges.");
  def_question<Point>(
      mesh, "vertex", [](M m, Point p) { return unless_null(m.vertex(p)); },
      "One of its vertices; None if no face uses it.");
  def_question<Corner>(mesh, "vertex", [](M m, Corner c) { return m.vertex(c); }, "Its vertex.");
  def_question<Vertex, Corner>(mesh, "point", [](M m, auto e) { return m.point(e); }, "Its point.");
  mesh.def(
      "find_half_edge",
      [](const MeshRef& self, Point from, Point to) {
        return unless_null(find_half_edge(self.read(), from, to));
      },
      "origin"_a, "target"_a, "A half-edge from one point to the other, or None.");
}

void bind_walks(MeshClass& mesh) {
  using M = const Mesh&;
  constexpr const char* kAll = "All of them, in the order of the arrays' rows.";
  constexpr const char* kRound = "Those round an element.";
  mesh.def("each_point", every<Point>, kAll)
      .def("each_vertex", every<Vertex>, kAll)
      .def("each_edge", every<Edge>, kAll)
      .def("each_half_edge", every<HalfEdge>, kAll)
      .def("each_face", every<Face>, kAll)
      .def("each_corner", every<Corner>, kAll);
  def_walk<Face>(mesh, "each_point", [](M m, Face f) { return m.points(f); }, kRound);
  def_walk<Face, Point>(mesh, "each_vertex", [](M m, auto e) { return m.vertices(e); }, kRound);
  def_walk<Face, Vertex>(mesh, "each_edge", [](M m, auto e) { return m.edges(e); }, kRound);
  def_walk<Face>(mesh, "each_half_edge", [](M m, Face f) { return m.half_edges(f); }, kRound);
  def_walk<HalfEdge>(
      mesh, "each_half_edge", [](M m, HalfEdge h) { return m.loop(h); },
      "From this one, round its face or its border.");
  def_walk<Vertex, Point>(mesh, "each_face", [](M m, auto e) { return m.faces(e); }, kRound);
  def_walk<Face, Vertex, Point>(
      mesh, "each_corner", [](M m, auto e) { return m.corners(e); }, kRound);
  def_walk<Vertex, Point>(
      mesh, "outgoing", [](M m, auto e) { return m.outgoing(e); }, "The half-edges that leave it.");
  def_walk<Vertex>(
      mesh, "neighbors", [](M m, Vertex v) { return m.neighbors(v); },
      "The vertices one edge away.");
  def_question<Edge>(
      mesh, "mates", [](M m, Edge e) { return mates(m, e); },
      "The other edges between the same two points.");
  mesh.def(
      "open_borders", [](const MeshRef& self) { return open_borders(self.read()); },
      "The half-edges round each hole.");
}

void bind_properties(MeshClass& mesh) {
  using M = const Mesh&;
  def_question<Point, Vertex, Corner>(
      mesh, "position", [](M m, auto e) { return one_vector<const double>(m.position(e)); },
      "A read-only copy; see `set_position`.");
  def_question<HalfEdge, Edge, Vertex>(
      mesh, "is_border", [](M m, auto e) { return m.is_border(e); },
      "Whether it lacks a face on one side. It may be cut or open.");
  def_question<Edge>(
      mesh, "is_open", [](M m, Edge e) { return is_open(m, e); },
      "Whether it is a border with no mate.");
  def_question<Edge>(
      mesh, "is_cut", [](M m, Edge e) { return is_cut(m, e); },
      "Whether it is a border with a mate.");
  def_question<Face, Vertex>(
      mesh, "degree", [](M m, auto e) { return m.degree(e); }, "The number of its edges.");
  def_question<Face>(
      mesh, "face_normal", [](M m, Face f) { return one_vector(face_normal(m, f)); },
      "A unit vector, or zero if it has no area.");
  def_question<Face>(
      mesh, "face_center", [](M m, Face f) { return one_vector(face_center(m, f)); },
      "The mean of its corners.");
  def_question<Face>(mesh, "face_area", [](M m, Face f) { return face_area(m, f); }, "Its area.");
  def_question<Edge>(
      mesh, "edge_length", [](M m, Edge e) { return edge_length(m, e); }, "Its length.");
}

}  // namespace

void bind_elements(nb::module_& module, MeshClass& mesh) {
  bind_handle<Point>(module, "Point", "A place in space. It alone owns a position.");
  bind_handle<Vertex>(module, "Vertex", "One fan of faces round a point.");
  bind_handle<Edge>(module, "Edge", "A pair of half-edges, with one or two faces.");
  bind_handle<HalfEdge>(module, "HalfEdge", "One side of an edge, with its face on its left.");
  bind_handle<Face>(module, "Face", "A polygon, counter-clockwise from outside.");
  bind_handle<Corner>(module, "Corner", "Where a face meets a vertex.");
  bind_for_every_kind<Point, Vertex, Edge, HalfEdge, Face, Corner>(mesh);
  bind_links(mesh);
  bind_walks(mesh);
  bind_properties(mesh);
}

}  // namespace arris::python
