#pragma once

#include "uv/charts/chart.h"

namespace arris::uv {

/// Joins neighbours, and closes slits, for as long as the result keeps to the limits. Fails only if
/// cancelled.
absl::StatusOr<std::vector<Chart>> merge_charts(const Surface& surface, std::vector<Chart> charts,
                                                const Limits& limits, const Context& context);

}  // namespace arris::uv
