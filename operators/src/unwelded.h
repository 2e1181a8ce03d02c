#pragma once

#include <arris/mesh.h>
#include <arris/operators/unwelded.h>

#include <span>
#include <vector>

namespace arris::detail {

/// Each point that lies on a border, once.
std::vector<PointIndex> border_points(RawMesh raw);
/// For each of the points, the position among them of the first at the same place.
Array<std::uint32_t> first_at_each_place(RawMesh raw, std::span<const PointIndex> points);

}  // namespace arris::detail
