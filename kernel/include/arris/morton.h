#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/vec.h>

#include <algorithm>
#include <cstdint>

namespace arris {

/// How many cells `morton_code` tells apart along each axis.
inline constexpr std::uint32_t kMortonSide = 1024;

/// A cell's place along a Morton curve, on which cells that lie together in space mostly lie
/// together too. Each coordinate must be below `kMortonSide`.
[[nodiscard]] constexpr std::uint32_t morton_code(std::uint32_t x, std::uint32_t y,
                                                  std::uint32_t z) {
  const auto two_zeros_after_each_bit = [](std::uint32_t bits) {
    bits = (bits | (bits << 16U)) & 0x0300'00FFU;
    bits = (bits | (bits << 8U)) & 0x0300'F00FU;
    bits = (bits | (bits << 4U)) & 0x030C'30C3U;
    return (bits | (bits << 2U)) & 0x0924'9249U;
  };
  return two_zeros_after_each_bit(x) | (two_zeros_after_each_bit(y) << 1U) |
         (two_zeros_after_each_bit(z) << 2U);
}

/// The same for an offset from the low corner of a box, whose longest side has all the cells.
[[nodiscard]] inline std::uint32_t morton_code(Vec3 offset, Vec3 box_size) {
  const double scale = kMortonSide / std::max({box_size.x, box_size.y, box_size.z});
  const auto cell = [&](double part) {
    return static_cast<std::uint32_t>(scale * part > 0 ? std::min(scale * part, kMortonSide - 1.0)
                                                       : 0);
  };
  return morton_code(cell(offset.x), cell(offset.y), cell(offset.z));
}

}  // namespace arris

#include <arris/detail/restore_macros.h>
