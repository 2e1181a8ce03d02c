#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/operators/select.h>
#include <arris/report.h>
#include <arris/units.h>

namespace arris {

struct DissolveOptions {
  /// How far a face may lean from the largest that it joins. From 0 to 90 degrees.
  Angle angle = degrees(0.01);
  const SurfaceSelection* selection = nullptr;
};

/// Joins coplanar faces of any mesh into polygons, and removes the points that are then inside one
/// or in the middle of a straight side. It crosses no sharp edge or seam, and keeps every point
/// that UVs, colours, skin or morphs need. A patch with holes becomes several polygons. The faces
/// that it changes go stale. Counts "faces_removed" and "points_removed".
ARRIS_API absl::StatusOr<Report> dissolve(Mesh& mesh, const DissolveOptions& options = {},
                                          const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
