#pragma once

#include <arris/mesh.h>

#include <array>
#include <span>
#include <vector>

#include "repair/rims.h"

namespace arris::detail {

/// For each rim, the rims that lie inside it in its plane and run the other way, as at the end of a
/// pipe: its cap must leave them open. A hole in a flat sheet is not one of these.
std::vector<std::vector<std::size_t>> find_inner_rims(RawMesh raw, std::span<const Rim> rims);

using PointTriple = std::array<PointIndex, 3>;

/// Triangles that cap the space between a rim and those inside it. None if they would leave a side
/// open or make the surface branch, as where the rims touch or are joined by edges.
std::vector<PointTriple> plan_ring(RawMesh raw, const Rim& outer, const std::vector<Rim>& inner);

}  // namespace arris::detail
