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

struct Debris {
  std::size_t parts = 0;
  std::vector<bool> has_triangle = {};
};

/// The closed parts, cavities too, that are below any limit.
[[nodiscard]] Debris find_debris(const Soup& soup, const SideRings& rings,
                                 const DebrisLimits& limits);

}  // namespace arris::solid
