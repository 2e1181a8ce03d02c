#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

#include <cstdint>
#include <memory>

namespace arris {

enum class ShrinkwrapBy : std::uint8_t {
  nearest,  ///< To the nearest place.
  normal,   ///< Along the point's own normal, forward or back, to the nearer hit.
};

struct ShrinkwrapOptions {
  /// It must be given.
  std::shared_ptr<const Mesh> onto = {};
  ShrinkwrapBy by = ShrinkwrapBy::nearest;
  /// How far in front of that surface the points end; behind it if negative.
  Length offset = 0;
};

/// Moves every point of any mesh onto another. One whose normal misses stays where it is. Handles
/// stay live, and shading is left as it was. Counts "points_moved" and "points_missed".
ARRIS_API absl::StatusOr<Report> shrinkwrap(Mesh& mesh, const ShrinkwrapOptions& options,
                                            const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
