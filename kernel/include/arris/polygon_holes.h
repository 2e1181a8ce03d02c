#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/polygon.h>

#include <cstdint>
#include <span>
#include <vector>

namespace arris {

/// Divides a flat polygon with holes into triangles that are wound like its outline, and that count
/// into `corners`. Those are the outline's and then each hole's, and `loop_sizes` has the number in
/// each. A hole may run either way round. Every side of a loop is the side of one triangle, even
/// if the loops cross. A loop of fewer than three corners is left out.
[[nodiscard]] ARRIS_API std::vector<CornerTriple> triangulate_with_holes(
    std::span<const Vec3> corners, std::span<const std::uint32_t> loop_sizes);

}  // namespace arris

#include <arris/detail/restore_macros.h>
