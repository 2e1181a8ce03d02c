#pragma once

#include <arris/operators/noise.h>

#include "lanes.h"

namespace arris::detail {

void sample_noise(const Fbm& noise, const VectorLanes<double>& positions, Lanes<double>& values);

}  // namespace arris::detail
