#pragma once

#include <arris/mesh.h>

#include <span>

namespace arris::detail {

/// Whether a corner and its point have the values that other corners give by these shares, which
/// may be negative, to within rounding. Shading does not count.
[[nodiscard]] bool values_are_linear(const Mesh& mesh, CornerIndex corner,
                                     std::span<const WeightedRow> shares);

/// Whether two corners have the same values, shading too, to within rounding.
[[nodiscard]] bool corners_agree(const Mesh& mesh, CornerIndex a, CornerIndex b);

}  // namespace arris::detail
