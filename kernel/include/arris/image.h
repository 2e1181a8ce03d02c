#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/vec.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace arris {

/// Pixels as plain data, in rows from the top.
struct Image {
  std::size_t width = 0;
  std::size_t height = 0;
  /// 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA.
  std::size_t channels = 0;
  /// From 0 to 65535, interleaved. An 8-bit value v is stored as 257 v.
  std::vector<std::uint16_t> samples = {};

  /// Whether there is at least one pixel, and `samples` has the size that the other fields give.
  [[nodiscard]] ARRIS_API bool is_valid() const;
  /// RGBA from 0 to 1.
  [[nodiscard]] ARRIS_API Vec4f pixel(std::size_t column, std::size_t row) const;
  /// A bilinear, repeating look-up in a valid image. (0, 0) is the bottom left corner.
  [[nodiscard]] ARRIS_API Vec4f sample(double u, double v) const;
  /// The nearest place where `sample` blends in nothing from the opposite edge.
  [[nodiscard]] ARRIS_API Vec2f clamped(Vec2f uv) const;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
