#pragma once

#include <arris/vec.h>

#include <algorithm>
#include <bit>
#include <cstdint>

/// @file
/// What all ways of rasterising share. Samples lie at whole coordinates.

namespace arris::view {

/// Lets the front of a double-sided face win over its back, in spite of rounding.
inline constexpr float kBackBias = 2e-5F;

struct Sample {
  /// The nearness. With two fields of one type, a loop over samples vectorises.
  std::uint32_t bits;
  /// Twice the triangle's number, plus 1 for its back.
  std::uint32_t id;

  static Sample of(float nearness, std::uint32_t id) {
    return {std::bit_cast<std::uint32_t>(nearness), id};
  }
  [[nodiscard]] float nearness() const { return std::bit_cast<float>(bits); }
};

/// Some rows or columns.
struct Interval {
  int first;
  int end;
};

/// Twice the signed area of (place, a, b): with y down, it is negative for a front. Swapping a and
/// b negates it exactly, so no sample falls between two triangles.
template <class Real>
Real side_of(Vec3f a, Vec3f b, Real x, Real y) {
  return ((a.x - x) * (b.y - y)) - ((a.y - y) * (b.x - x));
}

inline float held_within(float value, int low, int high) {
  const auto least = static_cast<float>(low);
  const auto most = static_cast<float>(high);
  const float raised = value > least ? value : least;
  return raised < most ? raised : most;
}

/// The first whole number from `value` on, within [low, high].
inline int ceiling(float value, int low, int high) {
  const float held = held_within(value, low, high);
  const auto whole = static_cast<int>(held);
  return whole + (static_cast<float>(whole) < held ? 1 : 0);
}

/// The first whole number past `value`, within [low, high].
inline int past(float value, int low, int high) {
  return static_cast<int>(held_within(value + 1, low, high));
}

}  // namespace arris::view
