#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/status.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>

/// @file
/// Local topology edits. Each keeps the mesh valid and carries every attribute by its rules. One
/// that returns an error has changed nothing. Handles stay live unless the contract names them,
/// except that a corner also goes stale with its half-edge's edge, and on passing to another face.
/// An edit throws `std::length_error` past `kMaxElements`.

namespace arris {

/// A point that no face uses yet.
ARRIS_API Point add_point(Mesh& mesh, Vec3 position);

/// Removes a point with all its faces.
ARRIS_API void remove_point(Mesh& mesh, Point point);

/// Adds a face through the points, sewn along each edge where one open border runs the other way,
/// and cut elsewhere. Where it joins two fans of a point, one of their vertices goes stale. Its
/// first corner is at the first point. Fails with fewer than three distinct points, or one point
/// twice in a row.
ARRIS_API absl::StatusOr<Face> add_face(Mesh& mesh, std::span<const Point> points);
ARRIS_API absl::StatusOr<Face> add_face(Mesh& mesh, std::initializer_list<Point> points);

/// Removes a face, and the edges and vertices that only it used. Its points stay.
ARRIS_API void remove_face(Mesh& mesh, Face face);

/// What `split_edge` does with a triangle on the edge. Larger faces always just gain a corner.
enum class Triangles : std::uint8_t { bisect, make_quads };

/// Splits an edge and all its mates at one new point, a share `t` of the way along `h`. They go
/// stale; both halves inherit their values. A bisected triangle's handle names one of its halves.
ARRIS_API Point split_edge(Mesh& mesh, HalfEdge h, double t = 0.5,
                           Triangles triangles = Triangles::bisect);
/// The same, at the midpoint.
ARRIS_API Point split_edge(Mesh& mesh, Edge edge, Triangles triangles = Triangles::bisect);

/// Divides a face by a new edge, and returns its side from `from` to `to`, which keeps the old
/// face's handle. Fails unless both parts have three distinct points.
ARRIS_API absl::StatusOr<HalfEdge> split_face(Mesh& mesh, Corner from, Corner to);

/// Replaces a face by a fan of triangles round a new point at the mean of its corners. The face's
/// handle names the first of them.
ARRIS_API Point poke_face(Mesh& mesh, Face face);

/// Lifts a face by `offset` onto points of its own, and joins it to where it was by a ring of
/// quads, which have its values. Its handle names the lifted face. To inset a face, lift it by
/// nothing and move its points with `slide_points`, of `<arris/region_edit.h>`, so that UVs follow.
ARRIS_API void extrude_face(Mesh& mesh, Face face, Vec3 offset);

/// Divides a face, concave or not, into triangles; its handle names one of them. Where the face
/// visits a point twice, triangles without three distinct points are dropped: it returns how many,
/// and the face's handle, edges and vertices may then go stale.
ARRIS_API std::size_t triangulate_face(Mesh& mesh, Face face);

/// Turns the edge between two triangles to join their other two corners, and returns the new edge;
/// the old one goes stale. Refuses a border, an edge with mates, and a diagonal that already
/// exists. It looks at neither geometry nor seams: that is the caller's choice.
ARRIS_API absl::StatusOr<Edge> flip_edge(Mesh& mesh, Edge edge);
[[nodiscard]] ARRIS_API bool can_flip(const Mesh& mesh, Edge edge);

/// Merges the point that `h` leaves into the one it reaches, which moves to a share `t` of the way
/// along `h` and is returned. The first point, the edge, its triangles and one other edge of each
/// go stale, as may vertices at their corners. Corner values move along with the point on each side
/// of a seam, and the flags of merged edges are ORed. A cut edge collapses with its one mate.
///
/// Refuses whatever would change the surface's topology, and edges where it branches or changes its
/// winding. It does not look for faces that would turn over.
ARRIS_API absl::StatusOr<Point> collapse_edge(Mesh& mesh, HalfEdge h, double t = 1);
[[nodiscard]] ARRIS_API bool can_collapse(const Mesh& mesh, HalfEdge h);

/// Parts the two faces of an edge, and returns the two borders that replace it. An end that was
/// already on a border gains a vertex, on the same point. Fails on a border.
ARRIS_API absl::StatusOr<std::pair<Edge, Edge>> cut_edge(Mesh& mesh, Edge edge);

/// Cuts many edges in one pass over the mesh, and returns how many. Borders and repeats are
/// skipped.
ARRIS_API std::size_t cut_edges(Mesh& mesh, std::span<const Edge> edges);

/// Joins two borders that are mates, and returns the edge that replaces them. It has `a`'s values,
/// with flags ORed. Where two fans become one, `b`'s vertex goes stale. Fails unless the two run
/// opposite ways and belong to different faces.
ARRIS_API absl::StatusOr<Edge> sew_edges(Mesh& mesh, Edge a, Edge b);

}  // namespace arris

#include <arris/detail/restore_macros.h>
