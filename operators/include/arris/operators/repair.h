#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

namespace arris {

class SurfaceSelection;

struct RepairOptions {
  /// It must be of whole parts.
  const SurfaceSelection* selection = nullptr;
};

/// Makes any soup a solid: closed, manifold, facing outward, with no faces that cross and none that
/// is tiny, also once its positions are rounded to floats. It welds, stitches, orients and fills as
/// far as needed, unites the parts, draws apart sheets that touch, and drops specks and whatever
/// encloses nothing. Values come through, but for normals that point into the solid.
///
/// Sound surface does not move, and a solid stays as it is, with its handles; otherwise every
/// element handle may go stale. It warns where it had to give up detail or surface, and where the
/// result is no solid: a mesh that encloses nothing stays as it is. A failure changes nothing.
/// Counts "points_merged", "faces_repeated", "edges_split", "faces_flipped", "holes_filled",
/// "crossings", "parts_dropped" and, if it is not yet a solid, "faces_at_fault".
ARRIS_API absl::StatusOr<Report> repair(Mesh& mesh, const RepairOptions& options = {},
                                        const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
