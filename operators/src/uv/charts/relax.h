#pragma once

#include "uv/charts/chart.h"

namespace arris::uv {

/// Factoring takes more than linear time, so no more triangles than this move at once.
inline constexpr std::size_t kMostRelaxedTriangles = 30'000;

struct Effort {
  int iterations = 0;
  /// It stops once a step wins less than this share of the distortion that is left.
  double least_gain = 0;
  /// It gives up as soon as it sees that the chart will not come within this stretch.
  double stretch = Bounds::kInfinity;
};

/// Lowers the distortion of some of a chart's triangles. Vertices that others use stay. If `wanted`
/// has a Jacobian for each, it starts from the map that fits them best, and not from the UVs.
/// Triangles may start flipped, and may end so. Returns false if it gives up.
bool relax(const Surface& surface, Chart& chart, std::span<const std::uint32_t> moving,
           std::span<const Jacobian> wanted, const Effort& effort);
/// The same for all its triangles.
bool relax(const Surface& surface, Chart& chart, std::span<const Jacobian> wanted,
           const Effort& effort);

}  // namespace arris::uv
