#pragma once

#include <arris/mates.h>
#include <arris/operators/remesh.h>

#include "edge_traits.h"
#include "remodel/edge_sizes.h"

namespace arris::remodel {

/// Edges are split above the first share of their target, and collapsed below the second.
inline constexpr double kLong = 4.0 / 3;
inline constexpr double kShort = 4.0 / 5;
inline constexpr Traits kKept = kCreases | kValueBreaks | kCut | kFold;

struct RemeshTarget {
  /// The length to aim for, or with `sizes` a typical one.
  double edge = 0;
  /// These two are given together, or not at all.
  const EdgeSizes* sizes = nullptr;
  double error = 0;
};

/// The rounds of `remesh`, on a mesh of triangles.
absl::StatusOr<Report> run_remesher(Mesh& mesh, const MateTable& mates, const EdgeTraits& traits,
                                    const RemeshTarget& target, const RemeshOptions& options,
                                    const Context& context);

}  // namespace arris::remodel
