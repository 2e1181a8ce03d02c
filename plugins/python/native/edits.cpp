// The kernel's edits, under the contracts of <arris/edit.h> and <arris/region_edit.h>.

#include <arris/edit.h>
#include <arris/region_edit.h>
#include <arris/remap.h>
#include <arris/transform.h>

#include "arrays.h"
#include "bindings.h"

namespace arris::python {
namespace {

double share_along(double t) {
  if (!(t >= 0 && t <= 1)) {
    throw Failure(kBadValue, "t must be from 0 to 1, not " + std::to_string(t));
  }
  return t;
}

Triangles triangles_of(bool bisect) { return bisect ? Triangles::bisect : Triangles::make_quads; }

void bind_point_edits(MeshClass& mesh) {
  mesh.def(
          "set_position",
          [](Self self, Point point, const ArrayLike& position) {
            const Vec3 place = vector_in(position, "position");
            self.edit().position(point) = place;
          },
          "point"_a, "position"_a, "Moves a point.")
      .def(
          "add_point",
          [](Self self, const ArrayLike& position) {
            const Vec3 place = vector_in(position, "position");
            return add_point(self.edit(), place);
          },
          "position"_a, "A point that no face uses yet.")
      .def(
          "remove_point", [](Self self, Point point) { remove_point(self.edit(), point); },
          "point"_a, "Removes a point with all its faces.")
      .def(
          "dissolve_point",
          [](Self self, Point point) { take(dissolve_point(self.edit(), point)); }, "point"_a,
          "Removes a point, and leaves no hole.")
      .def(
          "detach_vertex",
          [](Self self, Vertex vertex) { return detach_vertex(self.edit(), vertex); }, "vertex"_a,
          "Gives a vertex a point of its own, so that its fan can move alone.")
      .def(
          "slide_points",
          [](Self self, const std::vector<Point>& points, const ArrayLike& positions) {
            const std::vector<Vec3> places =
                Numbers(positions, "positions").rows<Vec3>(points.size());
            std::vector<std::pair<Point, Vec3>> moves;
            moves.reserve(points.size());
            for (const Point point : points) {
              moves.emplace_back(point, places[moves.size()]);
            }
            slide_points(self.edit(), moves);
          },
          "points"_a, "positions"_a,
          "Moves points over the surface, and leaves its texture in place.")
      .def(
          "remove_unused_points", [](Self self) { return remove_unused_points(self.edit()); },
          "Removes the points that no face uses, and returns how many.");
}

void bind_edge_edits(MeshClass& mesh) {
  mesh.def(
          "split_edge",
          [](Self self, Edge edge, bool bisect) {
            return split_edge(self.edit(), edge, triangles_of(bisect));
          },
          "edge"_a, nb::kw_only(), "bisect"_a = true,
          "Splits an edge and its mates at a new point. Without `bisect`, triangles become quads.")
      .def(
          "split_edge",
          [](Self self, HalfEdge h, double t, bool bisect) {
            return split_edge(self.edit(), h, share_along(t), triangles_of(bisect));
          },
          "edge"_a, "t"_a = 0.5, nb::kw_only(), "bisect"_a = true,
          "The same, a share `t` of the way along.")
      .def(
          "flip_edge", [](Self self, Edge edge) { return take(flip_edge(self.edit(), edge)); },
          "edge"_a, "Turns the edge between two triangles, and returns the new one.")
      .def(
          "can_flip", [](Self self, Edge edge) { return can_flip(self.read(), edge); }, "edge"_a)
      .def(
          "collapse_edge",
          [](Self self, HalfEdge h, double t) {
            return take(collapse_edge(self.edit(), h, share_along(t)));
          },
          "half_edge"_a, "t"_a = 1.0,
          "Merges the point that it leaves into the one that it reaches, which moves to a share "
          "`t` "
          "of the way along. It refuses to change the surface's topology.")
      .def(
          "can_collapse", [](Self self, HalfEdge h) { return can_collapse(self.read(), h); },
          "half_edge"_a)
      .def(
          "cut_edge", [](Self self, Edge edge) { return take(cut_edge(self.edit(), edge)); },
          "edge"_a, "Parts the two faces of an edge, and returns the two borders that replace it.")
      .def(
          "sew_edges", [](Self self, Edge a, Edge b) { return take(sew_edges(self.edit(), a, b)); },
          "a"_a, "b"_a, "Joins two borders that are mates.")
      .def(
          "dissolve_edge",
          [](Self self, Edge edge) { return take(dissolve_edge(self.edit(), edge)); }, "edge"_a,
          "Joins the faces on the two sides of an edge.");
}

void bind_face_edits(MeshClass& mesh) {
  using Faces = const std::vector<Face>&;
  mesh.def(
          "add_face",
          [](Self self, const std::vector<Point>& points) {
            return take(add_face(self.edit(), points));
          },
          "points"_a, "Adds a face, sewn to the open borders beside it. It has initial values.")
      .def(
          "remove_face", [](Self self, Face face) { remove_face(self.edit(), face); }, "face"_a,
          "Removes a face. Its points stay.")
      .def(
          "split_face",
          [](Self self, Corner a, Corner b) { return take(split_face(self.edit(), a, b)); }, "a"_a,
          "b"_a, "Divides a face by a new edge, and returns its side from `a` to `b`.")
      .def(
          "poke_face", [](Self self, Face face) { return poke_face(self.edit(), face); }, "face"_a,
          "Replaces a face by a fan of triangles round a new point.")
      .def(
          "triangulate_face", [](Self self, Face face) { triangulate_face(self.edit(), face); },
          "face"_a, "Divides a face, concave or not, into triangles.")
      .def(
          "extrude_face",
          [](Self self, Face face, const ArrayLike& offset) {
            const Vec3 lift = vector_in(offset, "offset");
            extrude_face(self.edit(), face, lift);
          },
          "face"_a, "offset"_a, "Lifts a face, and joins it to where it was by quads.")
      .def(
          "extrude_faces",
          [](Self self, Faces faces, const ArrayLike& offset) {
            const Vec3 lift = vector_in(offset, "offset");
            return extrude_faces(self.edit(), faces, lift);
          },
          "faces"_a, "offset"_a,
          "Lifts faces as one, and returns the lifted side above each new quad.")
      .def(
          "dissolve_faces",
          [](Self self, Faces faces) { return take(dissolve_faces(self.edit(), faces)); },
          "faces"_a, "Joins faces into one polygon.");
}

}  // namespace

void bind_edits(MeshClass& mesh) {
  bind_point_edits(mesh);
  bind_edge_edits(mesh);
  bind_face_edits(mesh);
  mesh.def(
          "compact", [](Self self) { compact(self.edit()); },
          "Frees the memory of removed elements. Every handle goes stale.")
      .def(
          "append", [](Self self, Self other) { take(append(self.edit(), Mesh(other.read()))); },
          "other"_a, "Adds a copy of another mesh, joined to nothing.")
      .def(
          "assign", [](Self self, Self other) { self.edit() = Mesh(other.read()); }, "other"_a,
          "Becomes a copy of another mesh, in place.");
}

}  // namespace arris::python
