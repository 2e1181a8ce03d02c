#pragma once

#include "lanes.h"

namespace arris::detail {

struct TangentLanes {
  std::array<VectorLanes<float>, 2> sides;
  /// The same two sides in UV space.
  std::array<Lanes<float>, 2> u{};
  std::array<Lanes<float>, 2> v{};
  /// Each corner's normal on the way in. On the way out, the direction of increasing u, off that
  /// normal and as long as the corner's angle seen along it.
  std::array<VectorLanes<float>, 3> corners;
  /// The sign of the UV area; 0 if there is none, or a side has no length.
  Lanes<float> signs{};
};

void find_tangent_terms(TangentLanes& lanes);

}  // namespace arris::detail
