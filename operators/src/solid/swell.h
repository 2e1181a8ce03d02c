#pragma once

#include "solid/soup.h"

namespace arris::solid {

/// Moves the flagged points outward, each a little aside too, so that faces which all but touch
/// come to overlap clearly. A point goes about a tenth of its shortest side, within these limits.
void swell(Soup& soup, const PointFlags& points, double least, double most, std::uint32_t seed);

}  // namespace arris::solid
