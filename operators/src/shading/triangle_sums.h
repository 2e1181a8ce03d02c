#pragma once

#include "shading/corner_weights.h"

namespace arris::detail {

/// Where no fans are asked for, a triangle need be weighed only once and not from each corner. All
/// threads weigh, and one at a time adds. Returns which points are left, for a walk round each.
Array<std::uint8_t> sum_triangles(const Weighting& weighting, Column<PointIndex, Vec3f> out,
                                  const Context& context);

}  // namespace arris::detail
