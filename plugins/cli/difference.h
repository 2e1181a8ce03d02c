#pragma once

#include <arris/analysis/surface_distance.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>

namespace arris::cli {

/// What `arris diff` finds.
struct Difference {
  std::array<std::string, 2> files;
  /// From each file to the other.
  std::array<SurfaceDistance, 2> ways = {};
  /// Of the first file.
  double diagonal = 0;

  [[nodiscard]] double largest() const { return std::max(ways[0].largest, ways[1].largest); }
  [[nodiscard]] double rms() const {
    return std::hypot(ways[0].rms, ways[1].rms) / std::numbers::sqrt2;
  }
};

}  // namespace arris::cli
