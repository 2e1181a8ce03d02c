#pragma once

#include "solid/soup.h"

namespace arris::solid {

struct DebrisLimits {
  /// On a part's mean thickness.
  double thickness = 0;
  /// On that and on the diagonal of its box, as shares of the largest part's.
  double thickness_share = 0;
  double size_share = 0;
};

/// Drops the closed parts, cavities too, that are below any limit, and returns how many.
std::size_t drop_debris(Soup& soup, const SideRings& rings, const DebrisLimits& limits);

}  // namespace arris::solid
