#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/vec.h>

/// @file
/// Signs that are exact for any finite positions: 1, -1, or 0 for a true tie. They take a few
/// nanoseconds, and about a microsecond where doubles cannot tell.

namespace arris {

/// 1 if `p` lies in front of the triangle, where `cross(b - a, c - a)` points.
[[nodiscard]] ARRIS_API int side_of_plane(Vec3 a, Vec3 b, Vec3 c, Vec3 p);

/// 1 if `p` lies left of the line from `a` to `b`, looking down an axis: the sign of
/// `cross(b - a, p - a)[axis]`.
[[nodiscard]] ARRIS_API int side_of_line(Vec3 a, Vec3 b, Vec3 p, int axis);

}  // namespace arris

#include <arris/detail/restore_macros.h>
