#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/vec.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace arris {

/// Three positions in a polygon's list of corners.
using CornerTriple = std::array<std::uint32_t, 3>;

/// Appends n - 2 triangles, wound like the polygon, for any n corners: concave, bent, with holes
/// joined by a bridge, or self-crossing. They cover a simple polygon exactly.
///
/// It clips ears, shortest diagonal first, and each triple is (before, tip, after) in that order.
ARRIS_API void triangulate_polygon(std::span<const Vec3> corners,
                                   std::vector<CornerTriple>& triangles);

}  // namespace arris

#include <arris/detail/restore_macros.h>
