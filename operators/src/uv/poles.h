#pragma once

#include <arris/mesh.h>

#include <vector>

namespace arris::detail {

/// Makes a point wherever an axis (0 for x) pierces the surface, by splitting the edge or the face
/// there. Returns, per point slot, whether it is on the axis. `periodic` picks u or v.
std::vector<bool> make_poles(Mesh& mesh, int axis, float Vec2f::* periodic);

}  // namespace arris::detail
