#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/buffers.h>
#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/remap.h>
#include <arris/report.h>
#include <arris/units.h>

namespace arris {

class SurfaceSelection;

struct WeldOptions {
  /// 0 merges equal positions only. The default closes the rounding gaps of CAD exports.
  Length distance = percent(0.0001);
  /// The points of unselected faces then join only those at the very same place.
  const SurfaceSelection* selection = nullptr;
};

/// Counts "points_merged", "points_kept_apart" and "faces_dropped".
struct WeldReport : Report {
  Remap remap;
};

/// In index order, each point joins the first kept point within `distance`, or else is kept, so
/// none moves further than that. Borders are then sewn wherever the result is manifold. Corner
/// values stay, and with them seams and hard edges, unless they differ only by rounding. Points
/// whose skin weights or morph offsets differ by more stay apart. It warns if over 5 % of the faces
/// go. Every element handle goes stale: translate them with the report's `remap`.
ARRIS_API absl::StatusOr<WeldReport> weld(Mesh& mesh, const WeldOptions& options = {},
                                          const Context& context = {});

/// The mesh that `from_buffers` and then `weld` give, without building the unwelded one.
ARRIS_API absl::StatusOr<Mesh> weld_buffers(const BufferView& buffers,
                                            const WeldOptions& options = {},
                                            const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
