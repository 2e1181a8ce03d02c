#pragma once

#include <arris/mesh.h>

#include <span>
#include <vector>

namespace arris::detail {

/// A loop of distinct points, in the order of the face that would fill it.
using Rim = std::vector<PointIndex>;

/// For each rim, the rims that lie inside it in its plane and run the other way, as at the end of a
/// pipe: its cap must leave them open. A hole in a flat sheet is not one of these.
std::vector<std::vector<std::size_t>> find_inner_rims(RawMesh raw, std::span<const Rim> rims);

/// One outline that goes round the outer rim and, over a bridge to each, round the inner ones.
Rim bridge_rims(RawMesh raw, const Rim& outer, std::vector<Rim> inner);

}  // namespace arris::detail
