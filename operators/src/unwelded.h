#pragma once

#include <arris/mesh.h>
#include <arris/report.h>

#include <span>
#include <vector>

namespace arris {

/// A report that warns if the mesh is in loose pieces, whose borders an operator treats apart.
Report warn_if_unwelded(const Mesh& mesh, const char* consequence = "seams count as open borders");

/// Per point slot, the point that would stand for it if the borders were welded exactly.
[[nodiscard]] IndexedArray<PointIndex, PointIndex> places_of_points(RawMesh raw);

namespace detail {

/// Each point that lies on a border, once.
std::vector<PointIndex> border_points(RawMesh raw);
/// For each of the points, the position among them of the first at the same place.
Array<std::uint32_t> first_at_each_place(RawMesh raw, std::span<const PointIndex> points);

}  // namespace detail
}  // namespace arris
