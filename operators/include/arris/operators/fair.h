#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/operators/select.h>
#include <arris/report.h>

namespace arris {

struct FairOptions {
  /// 1 is a membrane, which meets the rest in a crease; 2 is a thin plate, which goes on in its
  /// direction; 3 goes on with its curvature too.
  int order = 2;
  const SurfaceSelection* selection = nullptr;
};

/// Moves the selected points of any mesh to the smoothest surface that the others allow, each by
/// its weight. Open borders stay, and so does a closed piece that is selected whole; it fails if
/// that leaves nothing to move. Handles stay live, and shading is left as it was. Counts
/// "points_moved".
ARRIS_API absl::StatusOr<Report> fair(Mesh& mesh, const FairOptions& options = {},
                                      const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
