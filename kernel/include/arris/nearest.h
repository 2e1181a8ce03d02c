#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/measure.h>
#include <arris/vec.h>

#include <algorithm>
#include <array>
#include <cstddef>

namespace arris {

/// The share of the way from `a` to `b` at which the segment is nearest to `target`.
inline double nearest_share(Vec3 target, Vec3 a, Vec3 b) {
  const double span = squared_length(b - a);
  return span > 0 ? std::clamp(dot(target - a, b - a) / span, 0.0, 1.0) : 0;
}

inline double squared_distance_to_segment(Vec3 target, Vec3 a, Vec3 b) {
  return squared_length(a - target + nearest_share(target, a, b) * (b - a));
}

inline double squared_distance_to_box(Vec3 target, const Bounds& box) {
  Vec3 outside;
  for (int axis = 0; axis < 3; ++axis) {
    outside[axis] = std::max({0.0, box.min[axis] - target[axis], target[axis] - box.max[axis]});
  }
  return squared_length(outside);
}

/// A place on a triangle.
struct TrianglePlace {
  /// The share of each corner.
  std::array<double, 3> weights = {};
  Vec3 position;
  double squared_distance = 0;
};

/// The weights are exact at a corner. It works on triangles with no area too.
inline TrianglePlace nearest_on_triangle(Vec3 target, const std::array<Vec3, 3>& corners) {
  const Vec3 u = corners[1] - corners[0];
  const Vec3 v = corners[2] - corners[0];
  const Vec3 offset = target - corners[0];
  const Vec3 normal = cross(u, v);
  const double whole = squared_length(normal);
  const double along_u = dot(cross(offset, v), normal);
  const double along_v = dot(cross(u, offset), normal);
  if (along_u > 0 && along_v > 0 && along_u + along_v < whole) {
    const double s = along_u / whole;
    const double t = along_v / whole;
    const Vec3 step = s * u + t * v;
    return {{1 - s - t, s, t}, corners[0] + step, squared_length(step - offset)};
  }
  TrianglePlace best;
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t j = (i + 1) % 3;
    const double t = nearest_share(target, corners[i], corners[j]);
    const Vec3 position = corners[i] + t * (corners[j] - corners[i]);
    if (const double apart = squared_length(position - target);
        i == 0 || apart < best.squared_distance) {
      best = {{}, position, apart};
      best.weights[i] = 1 - t;
      best.weights[j] = t;
    }
  }
  return best;
}

}  // namespace arris

#include <arris/detail/restore_macros.h>
