#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

#include <cstddef>
#include <optional>

namespace arris {

/// Give at least one of `ratio`, `faces` and `error`. The first limit reached ends the job.
struct SimplifyOptions {
  /// The share of the triangles to keep, from 0 to 1.
  std::optional<double> ratio = {};
  /// The number of triangles to keep.
  std::optional<std::size_t> faces = {};
  /// No place on either surface ends further than this from the other, but for pruned parts.
  std::optional<Length> error = {};
  /// Whether seams in corner values, and borders between face values, keep their shape.
  bool keep_seams = true;
  /// How far a point where seams meet may move along one of them. With `error`, none moves.
  Length seam_slack = percent(5);
  /// Keeps every point of the open borders where it is.
  bool lock_borders = false;
  /// Separate parts whose boxes have a shorter diagonal go first, while there are too many faces.
  Length prune = 0;
};

/// Triangulates, then collapses the edges that do least harm to the shape, by quadric error
/// (Garland and Heckbert, 1997), and to UVs, normals, colours, skin weights and morph offsets. Open
/// borders, sharp edges and seams lose points only along their length. No face turns over, and the
/// topology does not change but by `prune`; the report warns if that leaves more faces than were
/// asked for. Handles of the points and faces that remain stay live, but for the backs of
/// double-sided faces, which are made anew. Counts "points_removed", "faces_removed",
/// "parts_dropped" and "faces_over_target".
ARRIS_API absl::StatusOr<Report> simplify(Mesh& mesh, const SimplifyOptions& options,
                                          const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
