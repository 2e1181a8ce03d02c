#pragma once

#include <arris/image.h>
#include <arris/mesh.h>

#include <algorithm>
#include <cmath>

namespace arris::detail {

/// The mean of red, green and blue.
inline double height_at(const Image& image, double u, double v) {
  const Vec4f color = image.sample(u, v);
  return (double{color.x} + color.y + color.z) / 3;
}

inline bool lie_in_unit_square(RawMesh raw, Column<CornerIndex, const Vec2f> uvs) {
  constexpr float kReach = 0.5F + 1e-3F;
  return std::ranges::all_of(raw.corners(), [&](CornerIndex c) {
    return std::abs(uvs[c].x - 0.5F) <= kReach && std::abs(uvs[c].y - 0.5F) <= kReach;
  });
}

}  // namespace arris::detail
