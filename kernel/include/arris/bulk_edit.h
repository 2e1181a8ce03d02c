#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/mesh.h>

#include <array>
#include <functional>
#include <span>
#include <vector>

namespace arris {

/// @file
/// Edits of a whole mesh at once, in the raw tier.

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

}  // namespace arris

#include <arris/detail/restore_macros.h>
