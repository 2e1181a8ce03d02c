#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

#include <cstddef>
#include <optional>

namespace arris {

struct FillHolesOptions {
  /// A hole with more edges stays open. By default there is no limit.
  std::optional<std::size_t> max_edges = {};
  /// Whether rims that lie one inside another in a plane, as at the end of a pipe, are capped as a
  /// ring. Otherwise each gets a cap of its own.
  bool rings = true;
};

/// Spans each loop of open borders with triangles; a cut border is no hole. A patch takes its face
/// and corner values from the rim, with UVs from one island only, and has normals of its own where
/// it meets the rim at an angle. No point moves. Points and faces stay live; the rim's edges and
/// vertices may go stale. Counts "holes_filled", "holes_left" and "faces_added".
ARRIS_API absl::StatusOr<Report> fill_holes(Mesh& mesh, const FillHolesOptions& options = {},
                                            const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
