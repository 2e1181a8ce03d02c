#pragma once

#include <arris/vec.h>

#include <cmath>

/// @file
/// The predicates' signs in doubles, or 0 where rounding could decide them (Shewchuk, 1997). An
/// overflow gives 0 too.

namespace arris::detail {

/// Covers what underflow loses.
inline constexpr double kLeastDoubt = 1e-200;

inline int sign_beyond(double value, double doubt) {
  return static_cast<int>(value > doubt + kLeastDoubt) -
         static_cast<int>(-value > doubt + kLeastDoubt);
}

/// Of the cross product of two differences in a plane.
inline int clear_turn(double ux, double uy, double vx, double vy) {
  const double left = ux * vy;
  const double right = uy * vx;
  return sign_beyond(left - right, 0x1p-51 * (std::abs(left) + std::abs(right)));
}

inline int clear_side_of_plane(Vec3 a, Vec3 b, Vec3 c, Vec3 p) {
  const Vec3 u = b - a;
  const Vec3 v = c - a;
  const Vec3 w = p - a;
  const double size = (std::abs(w.x) * (std::abs(u.y * v.z) + std::abs(u.z * v.y))) +
                      (std::abs(w.y) * (std::abs(u.z * v.x) + std::abs(u.x * v.z))) +
                      (std::abs(w.z) * (std::abs(u.x * v.y) + std::abs(u.y * v.x)));
  return sign_beyond(dot(cross(u, v), w), 0x1p-50 * size);
}

}  // namespace arris::detail
