#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/edit.h>

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

/// @file
/// Edits of several faces at once, under the contract of `<arris/edit.h>`. Each takes time in
/// proportion to the faces that it is given, not to the mesh.

namespace arris {

/// Joins faces into one polygon, which has the first one's values, and removes the points inside
/// it. They go stale, with the vertices at their corners. Fails unless their outline is one loop
/// that does not touch itself. It looks at neither geometry nor seams.
ARRIS_API absl::StatusOr<Face> dissolve_faces(Mesh& mesh, std::span<const Face> faces);

/// Joins the faces on the two sides of an edge, as `dissolve_faces` does.
ARRIS_API absl::StatusOr<Face> dissolve_edge(Mesh& mesh, Edge edge);

/// Removes a point and leaves no hole. If it has two neighbours, they are joined, by an edge with
/// the values of one of the two; otherwise its faces become one. Either way they go stale. Fails
/// where a face would be left with fewer than three points, or `dissolve_faces` would fail.
ARRIS_API absl::Status dissolve_point(Mesh& mesh, Point point);

/// Gives a vertex a point of its own, with the same position and values, so that its fan can move
/// alone. Its edges go stale. If it is its point's only vertex, that point is returned unchanged.
ARRIS_API Point detach_vertex(Mesh& mesh, Vertex vertex);

/// Lifts faces as one by `offset`, and joins their rim to where it was by quads, which have their
/// values. Returns the lifted side above each quad. The faces stay live; their edges and vertices
/// go stale at the rim.
ARRIS_API std::vector<HalfEdge> extrude_faces(Mesh& mesh, std::span<const Face> faces, Vec3 offset);

/// A face for `replace_faces` to make.
struct FaceOutline {
  std::vector<Point> points = {};
  /// For each point, a corner of the old faces to take values from. The face takes those of the
  /// first one's face. Leave it empty to take each value from the nearest place on the old faces;
  /// a point that no face uses then gets its values from there too.
  std::vector<Corner> like = {};
};

/// Puts new faces in place of old ones, and returns them. A side that stands for an old one keeps
/// its edge's values, and is sewn or cut as that was; any other is sewn as `add_face` would. The
/// old faces go stale, with the vertices at their corners, and their points stay.
ARRIS_API absl::StatusOr<std::vector<Face>> replace_faces(Mesh& mesh,
                                                          std::span<const Face> old_faces,
                                                          std::span<const FaceOutline> outlines);

/// Moves points over the surface, and leaves its texture where it is: each point and its corners
/// take the values that the surface had at the nearest place on their side of any seam. A face with
/// no area follows its neighbours. Handles stay live.
ARRIS_API void slide_points(Mesh& mesh, std::span<const std::pair<Point, Vec3>> moves);

/// Removes the points that no face uses, and returns how many. It looks at the whole mesh.
ARRIS_API std::size_t remove_unused_points(Mesh& mesh);

}  // namespace arris

#include <arris/detail/restore_macros.h>
