#pragma once

#include <optional>

#include "uv/charts/chart.h"

namespace arris::uv {

/// Charts by number, and what is known of the seams between them.
struct Patchwork {
  /// Where a triangle of the surface is.
  struct Home {
    std::uint32_t chart = kNone;
    std::uint32_t position = 0;
  };

  const Surface& surface;
  Limits limits;
  /// A vertex with a larger angle defect is a cone, where a seam should end.
  double widest_defect = 0;
  std::vector<Chart> charts = {};
  std::vector<Home> homes = {};
  /// Per side of the surface, whether a join along it has failed. A larger one seldom would not.
  std::vector<bool> is_refused = {};
};

struct JoinOutcome {
  /// The first chart's triangles, and then the other's. Unset if they do not flatten well as one.
  std::optional<Chart> joined;
  /// The sides of the surface that it tried to join along.
  std::vector<std::uint32_t> sides;
};

/// Tries to join two charts along the longest run of edges between them that has not been refused,
/// or, given one twice, to close such a run within it.
JoinOutcome try_join(const Patchwork& patchwork, std::uint32_t larger, std::uint32_t smaller);

}  // namespace arris::uv
