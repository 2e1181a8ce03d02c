#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

namespace arris {

class SurfaceSelection;

struct StitchOptions {
  /// The widest crack to close. No point moves further.
  Length distance = percent(0.01);
  /// No unselected face changes its shape.
  const SurfaceSelection* selection = nullptr;
};

/// Closes hairline cracks and T-junctions: points of open borders that lie within `distance` of
/// each other are merged, and an open edge that passes as near to such a point is split and joined
/// to it. Points whose skin or morphs differ stay apart. No face is lost, but for triangles of no
/// area that plug a junction. If it closes anything, every element handle goes stale. Counts
/// "points_merged" and "edges_split".
ARRIS_API absl::StatusOr<Report> stitch(Mesh& mesh, const StitchOptions& options = {},
                                        const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
