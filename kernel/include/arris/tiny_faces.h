#pragma once
#include <arris/detail/hide_macros.h>

#include <cstddef>

/// @file
/// When a face is too small to keep. A face's size is the diagonal of its box. A later release may
/// move these thresholds.

namespace arris {

/// A face is tiny below this share of its mesh's diagonal.
inline constexpr double kTinyFaceSize = 1e-5;

[[nodiscard]] constexpr bool has_no_area(double area, double size) {
  return area <= 1e-12 * size * size;
}

/// Whether so many faces are that small that they are ordinary ones, of parts that lie far apart.
[[nodiscard]] constexpr bool is_spread_out(std::size_t small_faces, std::size_t faces) {
  constexpr std::size_t kFewestOfAPart = 4;
  return small_faces >= kFewestOfAPart && 20 * small_faces > faces;
}

}  // namespace arris

#include <arris/detail/restore_macros.h>
