#pragma once
#include <arris/detail/hide_macros.h>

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

}  // namespace arris

#include <arris/detail/restore_macros.h>
