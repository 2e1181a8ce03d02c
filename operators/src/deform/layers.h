#pragma once

#include <arris/mesh.h>

namespace arris::detail {

/// How far `roughen` moved a point.
inline constexpr AttributeKey<Point, Vec3f> kRoughMove{"arris.move"};

}  // namespace arris::detail
