#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace arris::detail {

/// `atan2(sine, cosine)` for a sine that is not negative, within 3e-7. It has no branch and no
/// call, so loops over it vectorise, and it is the same on every machine.
inline float fast_angle(float sine, float cosine) {
  constexpr float kPi = std::numbers::pi_v<float>;
  const float run = std::abs(cosine);
  const float larger = sine > run ? sine : run;
  const float t = (sine > run ? run : sine) / (larger + std::numeric_limits<float>::min());
  // Abramowitz and Stegun, 4.4.49, in pairs of terms that need not wait for each other.
  const float s = t * t;
  const float s2 = s * s;
  const float low =
      ((0.1999355085F * s) - 0.3333314528F) + (s2 * ((0.1065626393F * s) - 0.1420889944F));
  const float high =
      ((0.0429096138F * s) - 0.0752896400F) + (s2 * ((0.0028662257F * s) - 0.0161657367F));
  const float series = low + (s2 * s2 * high);
  const float octant = t + (t * s * series);
  const float quadrant = sine > run ? (kPi / 2) - octant : octant;
  return cosine < 0 ? kPi - quadrant : quadrant;
}

}  // namespace arris::detail
