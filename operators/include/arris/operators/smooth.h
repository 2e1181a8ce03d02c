#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

namespace arris {

struct SmoothOptions {
  /// Each is one shrinking step and one swelling step.
  int iterations = 10;
};

/// Removes noise without shrinking the shape (Taubin, 1995). Points on open borders and sharp
/// edges stay, as do those where the surface branches or pinches. Only positions change, and not at
/// all if it is cancelled. Handles stay live. Counts "points_moved".
ARRIS_API absl::StatusOr<Report> smooth(Mesh& mesh, const SmoothOptions& options = {},
                                        const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
