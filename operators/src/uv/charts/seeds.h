#pragma once

#include "uv/charts/chart.h"

namespace arris::uv {

/// Covers the faces that are not taken with charts that each face about one way. All keep to the
/// limits, but for single polygons that cannot. Fails only if cancelled.
absl::StatusOr<std::vector<Chart>> seed_charts(const Surface& surface, std::vector<bool> is_taken,
                                               const Limits& limits, const Context& context);

}  // namespace arris::uv
