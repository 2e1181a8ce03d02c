#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

#include <cstdint>

namespace arris {

enum class SliceKeep : std::uint8_t {
  below,  ///< What lies behind the plane, against its normal.
  above,
  both,  ///< As two pieces that share no point.
};

struct SliceOptions {
  Vec3 normal = {0, 1, 0};
  /// The plane's distance from the origin, along the normal.
  Length offset = 0;
  SliceKeep keep = SliceKeep::below;
  /// Closes each cut that is a loop, and leaves open the holes within it.
  bool cap = true;
  /// With `both`: how far the piece above moves away, along the normal.
  Length gap = 0;
};

/// Cuts any mesh by a plane. A face in the plane goes with the side that it bounds. Caps get UVs,
/// normals, sharp edges and a neighbour's material, and follow a cut across unwelded seams. What
/// lies wholly on the kept side, or with `both` below, stays live. It warns if the plane misses.
/// Counts "edges_split", "caps" and "meshes_missed".
ARRIS_API absl::StatusOr<Report> slice(Mesh& mesh, const SliceOptions& options = {},
                                       const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
