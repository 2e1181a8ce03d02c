#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/edit.h>
#include <arris/mesh.h>

#include <functional>
#include <span>
#include <vector>

/// @file
/// Edits in the raw tier, for callers that already know an edge's mates or a corner's neighbours.
/// Indices are checked in debug builds only. No element that stays changes its index.

namespace arris {

class MateTable;

/// A new point a share `t` of the way from one point to another, with blended attributes.
ARRIS_API PointIndex raw_add_point_between(Mesh& mesh, PointIndex from, PointIndex to, double t);

/// Splits this one edge at a point from `raw_add_point_between`. Split each of its mates at the
/// same point, with `h` running the same way, or the surface will have a T-junction.
/// `h` then ends at the new vertex, and the result runs on from there. Of a bisected triangle, the
/// new face is the result's on that side of the edge, and `twin(h)`'s on the other.
ARRIS_API HalfEdgeIndex raw_split_edge(Mesh& mesh, HalfEdgeIndex h, PointIndex point, double t,
                                       Triangles triangles);

/// Divides a face between the ends of two of its half-edges, and returns the new side from the
/// first end to the second, which keeps the face. It takes as many steps as the other part has
/// corners. Unlike `split_face`, it does not check that each part has three distinct points.
ARRIS_API HalfEdgeIndex raw_split_face(Mesh& mesh, HalfEdgeIndex into_from, HalfEdgeIndex into_to);

/// Negates the normals and tangent signs that go with the flagged faces, one flag per face slot,
/// and leaves their winding. A point, vertex or edge goes with its faces if all of them are
/// flagged.
ARRIS_API void raw_reverse_values(Mesh& mesh, const std::vector<bool>& reversed);

/// What one face becomes, in `raw_relink_triangles`.
struct RawTriangle {
  FaceIndex face;
  /// Three different points.
  std::array<PointIndex, 3> points;
  /// The old corners, and the old half-edges with their edges, that give it its values.
  std::array<CornerIndex, 3> corners;
  std::array<HalfEdgeIndex, 3> sides;
};

/// Ends a large edit that was worked out on other arrays: keeps only these faces, each on its new
/// points, and connects them as `from_buffers` would. Points that lose their last face go. The
/// other points and these faces stay live, and all else goes stale. Returns three corners for each.
ARRIS_API Array<CornerIndex> raw_relink_triangles(Mesh& mesh,
                                                  std::span<const RawTriangle> triangles,
                                                  const Context& context = {});

/// The points that `raw_split_everything` adds, by the old edge or face that each lies in. Free
/// slots have null.
struct RawMiddles {
  IndexedArray<EdgeIndex, PointIndex> of_edges;
  /// Empty unless it makes quads.
  IndexedArray<FaceIndex, PointIndex> of_faces;
};

/// Halves every edge, and makes a quad of every corner round a point in the middle of its face.
/// With `Triangles::bisect`, a mesh of triangles gets four triangles of each instead. `mates` must
/// have the scope `all`. `order` lists each edge once, and new elements take that order. The new
/// points' positions are **unset**. Points, vertices and faces stay live; edges go stale and are
/// renumbered.
ARRIS_API RawMiddles raw_split_everything(Mesh& mesh, const MateTable& mates,
                                          std::span<const EdgeIndex> order, Triangles triangles,
                                          const Context& context = {});

/// Is told which faces are new or have changed, at first all, and names edges to halve.
using RawEdgeChooser =
    std::function<absl::StatusOr<std::vector<EdgeIndex>>(std::span<const FaceIndex> changed)>;

/// Bisects each triangle across its longest edge until none is longer than `max_edge`, which may
/// be infinite. Then it halves the edges that `choose` names, if that is set, with their mates,
/// round after round until it names none. New elements take new slots. A round runs on the
/// context's threads, and is not begun if it would split a polygon's edge or pass `max_faces`.
ARRIS_API absl::Status raw_bisect(Mesh& mesh, double max_edge, std::size_t max_faces,
                                  const RawEdgeChooser& choose = {}, const Context& context = {});

/// Whether `raw_bisect` with no chooser succeeds.
[[nodiscard]] ARRIS_API bool try_bisect_long_edges(Mesh& mesh, double max_edge,
                                                   std::size_t max_faces,
                                                   const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
