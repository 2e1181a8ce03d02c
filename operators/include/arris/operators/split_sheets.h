#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

namespace arris {

struct SplitSheetsOptions {};

/// Makes the surface manifold, for programs that need that: where sheets meet at a pinched point or
/// along an edge of three or more faces, each gets points of its own. Nothing moves, and every face
/// and value stays. The sheets can then drift apart, so do this last; a fin is left with an open
/// border. Edges with two faces are never parted, whatever their winding.
///
/// If any point is added, every element handle goes stale, and cuts close as in `weld`. Counts
/// "points_added".
ARRIS_API absl::StatusOr<Report> split_sheets(Mesh& mesh, const SplitSheetsOptions& options = {},
                                              const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
