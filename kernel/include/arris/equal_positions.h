#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/array.h>
#include <arris/detail/compiler.h>
#include <arris/vec.h>

#include <cstdint>
#include <span>

namespace arris {

/// For each position, the index of the first one equal to it, in linear time. -0 equals 0, and a
/// position with a NaN stands for itself.
[[nodiscard]] ARRIS_API Array<std::uint32_t> first_equal_positions(std::span<const Vec3> positions);
[[nodiscard]] ARRIS_API Array<std::uint32_t> first_equal_positions(
    std::span<const Vec3f> positions);

/// For each position, the index of the first one in the same cell of a cubic grid, whose cells are
/// centred on multiples of their size.
[[nodiscard]] ARRIS_API Array<std::uint32_t> first_in_cell(std::span<const Vec3> positions,
                                                           double cell_size);

/// Given each position's earlier or equal stand-in, as above, returns the positions that stand for
/// themselves, and rewrites `first` as indices into those: a soup becomes indexed polygons.
[[nodiscard]] ARRIS_API Array<Vec3> keep_first_positions(std::span<const Vec3> positions,
                                                         std::span<std::uint32_t> first);
[[nodiscard]] ARRIS_API Array<Vec3> keep_first_positions(std::span<const Vec3f> positions,
                                                         std::span<std::uint32_t> first);

namespace detail {

/// Not API. `first_equal_positions`, for numbers.
[[nodiscard]] ARRIS_API Array<std::uint32_t> first_equal_keys(std::span<const std::uint64_t> keys);

}  // namespace detail
}  // namespace arris

#include <arris/detail/restore_macros.h>
