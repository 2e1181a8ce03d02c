#pragma once

#include <arris/mesh.h>

#include <span>
#include <utility>
#include <vector>

namespace arris::detail {

/// For each move of a point, the share of it that makes no face pass through another. Faces that
/// did so before, and those that touch them, hold nothing back.
[[nodiscard]] std::vector<double> shares_without_crossing(
    const Mesh& mesh, std::span<const std::pair<Point, Vec3>> moves);

}  // namespace arris::detail
