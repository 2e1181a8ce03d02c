#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/operators/select.h>
#include <arris/report.h>
#include <arris/units.h>

namespace arris {

struct InsetOptions {
  /// Of the ring, measured across it. It must be given.
  Length width = 0;
  /// How far the inner faces then rise; they sink if it is negative.
  Length depth = 0;
  /// Gives every face a ring of its own.
  bool each = false;
  const SurfaceSelection* selection = nullptr;
};

/// Puts a ring of quads inside the rim of the selected faces, on any mesh, and leaves the texture
/// where it was. Flat faces that are in the ring's way are joined into polygons, and go stale. A
/// width that still does not fit is narrowed there. Counts "faces_added" and "points_clamped".
ARRIS_API absl::StatusOr<Report> inset(Mesh& mesh, const InsetOptions& options,
                                       const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
