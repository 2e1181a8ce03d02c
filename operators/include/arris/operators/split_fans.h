#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

namespace arris {

struct SplitFansOptions {
  /// From 0 to 180 degrees. Faces that meet at just this angle are smooth.
  Angle angle = degrees(30);
  /// Also makes each fan a vertex of its own, on the same point, and flags the cut edges.
  bool cut = false;
};

/// Gives each smooth fan's corners the fan's angle-weighted normal. A fan ends at an edge that is
/// flagged sharp or bends by more than `angle`; old normals play no part. Handles stay live, bar
/// those of the edges that are cut. Counts "fans" and "edges_cut".
ARRIS_API absl::StatusOr<Report> split_fans(Mesh& mesh, const SplitFansOptions& options = {},
                                            const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
