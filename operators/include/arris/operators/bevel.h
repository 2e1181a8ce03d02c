#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/operators/select.h>
#include <arris/report.h>
#include <arris/units.h>

#include <cstddef>

namespace arris {

struct BevelOptions {
  /// How far each of an edge's two faces draws back. It must be given.
  Length width = 0;
  /// 1 is a flat chamfer, and more round it off. At most 100.
  int segments = 1;
  /// Edges that bend by more are bevelled, and so are those flagged sharp.
  Angle angle = degrees(30);
  const SurfaceSelection* selection = nullptr;
  /// A larger result is refused.
  std::size_t max_faces = 50'000'000;
};

/// Replaces the edges between selected faces by strips, and the corners where they meet by patches,
/// on any mesh. A strip tapers off at a point that must stay: on an unselected face, where the
/// surface branches, or where a lone edge ends in a curved surface. Flat faces that are in the way
/// are joined into polygons, and a width that still does not fit is narrowed there. The faces and
/// points along those edges go stale. Counts "edges_bevelled" and "points_clamped".
ARRIS_API absl::StatusOr<Report> bevel(Mesh& mesh, const BevelOptions& options,
                                       const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
