#pragma once

#include <arris/array.h>
#include <arris/handle.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <span>

#include "lanes.h"

/// @file
/// The arithmetic of normals and tangents, on a batch of corners.

namespace arris::detail {

/// A face whose area is below this share of its size squared has no trustworthy normal.
inline constexpr double kFlatShare = 1e-10;

/// From each corner to the next one in its face, and to the last.
struct SideLanes {
  VectorLanes<double> ahead;
  VectorLanes<double> behind;
};

/// A triangle with no area has zeros.
struct WeightLanes {
  VectorLanes<float> normals;
  /// Its angles at the corner, and at the ends of its two sides.
  std::array<Lanes<float>, 3> weights{};
};

/// Sets the normals, and the first so many weights, in at least `count` lanes.
void weigh_by_angle(const SideLanes& sides, std::size_t count, std::size_t corners,
                    WeightLanes& out);
/// Sets `kBatchSize` terms of a sum: a normal times a weight, and in `w` the weight.
void weigh_normals(const WeightLanes& lanes, std::size_t corner, Vec4f* out);

inline void add_to(Vec4f& sum, Vec4f term) {
  sum = {sum.x + term.x, sum.y + term.y, sum.z + term.z, sum.w + term.w};
}

/// Makes a unit vector of each sum, and says whether all have a direction. One with so little left
/// that its direction is rounding noise becomes zero.
bool find_directions(std::span<Vec4f> sums);

/// Turns each tangent to a unit vector at right angles to its normal, with 1 or -1 in `w`. Says
/// whether all could be: one that is no longer than `least` across its normal becomes zero.
bool square_to_normals(const Vec4f* normals, std::span<Vec4f> tangents, float least);

/// What stands in for such a zero.
inline Vec4f or_perpendicular(Vec4f tangent, Vec3f normal) {
  const Vec3f unit = tangent.xyz() == Vec3f{} ? perpendicular(normal) : tangent.xyz();
  return {unit.x, unit.y, unit.z, tangent.w};
}

/// Turns some corners' tangents to right angles with `normal_at(n)`, for the n-th of them.
template <class NormalAt>
void square_corners(std::span<const CornerIndex> corners, const NormalAt& normal_at,
                    Column<CornerIndex, Vec4f> tangents) {
  Lanes<Vec4f> normals;
  Lanes<Vec4f> own;
  for (std::size_t first = 0; first < corners.size(); first += kBatchSize) {
    const std::size_t count = std::min(kBatchSize, corners.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      normals[i] = normal_at(first + i);
      own[i] = tangents[corners[first + i]];
    }
    const bool all_hold = square_to_normals(normals.data(), std::span(own).first(count), 1e-4F);
    for (std::size_t i = 0; i < count; ++i) {
      tangents[corners[first + i]] = all_hold ? own[i] : or_perpendicular(own[i], normals[i].xyz());
    }
  }
}

struct TextureLanes {
  /// At the corner, and at the ends of its two sides.
  std::array<Lanes<Vec2f>, 3> uvs{};
  VectorLanes<float> normals;
};

/// Sets `kBatchSize` directions of increasing u, each off its normal and as long as its corner's
/// angle seen along that. `w` is the sign of the UV area; 0 if it has none, or a side has no
/// length.
void find_tangent_terms(const SideLanes& sides, const TextureLanes& texture, Vec4f* out);

}  // namespace arris::detail
