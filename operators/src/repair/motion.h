#pragma once

#include <arris/mesh.h>

#include <span>
#include <vector>

namespace arris::detail {

/// Per live point, in order, a number that it shares with the points that move just as it does when
/// the mesh is posed or morphed. Empty if the mesh has neither skin nor morph targets.
Array<std::uint32_t> motion_classes(const Mesh& mesh);

/// Gives a point the class of an earlier one in its cluster whose motion differs only by rounding.
/// `clusters` has each live point's first neighbour. Says whether any class changed.
bool forgive_rounding(const Mesh& mesh, std::span<const std::uint32_t> clusters,
                      std::span<std::uint32_t> classes);

/// Whether two points move alike, rounding aside.
bool move_alike(const Mesh& mesh, PointIndex a, PointIndex b);

}  // namespace arris::detail
