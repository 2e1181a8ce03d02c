#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/status.h>

#include <cstddef>

namespace arris {

/// How far one surface is from another, one way.
struct SurfaceDistance {
  double largest = 0;
  /// The root of the mean square, and the mean, over the area.
  double rms = 0;
  double mean = 0;
  /// The place on the first surface that is furthest.
  Vec3 furthest = {};
};

struct SurfaceDistanceOptions {
  /// About how many places to measure at, besides a few on every triangle.
  std::size_t samples = 200'000;
};

/// Measures at each corner and on an even grid over each triangle, and then closes in on the
/// furthest places. Of a mesh with no faces it takes the points. The result is the same at any
/// thread count. Fails if `to` has no faces, or `from` no points.
ARRIS_API absl::StatusOr<SurfaceDistance> surface_distance(
    const Mesh& from, const Mesh& to, const SurfaceDistanceOptions& options = {},
    const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
