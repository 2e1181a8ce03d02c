#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/measure.h>

namespace arris {

/// Round the points that faces use or, in a mesh with no faces, round them all. A percentage is of
/// this box's diagonal, so that a stray point changes none.
[[nodiscard]] ARRIS_API Bounds surface_bounds(const Mesh& mesh);

}  // namespace arris

#include <arris/detail/restore_macros.h>
