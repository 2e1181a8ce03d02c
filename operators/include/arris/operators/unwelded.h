#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

namespace arris {

/// A report that warns if the mesh is in loose pieces, whose borders an operator treats apart.
ARRIS_API Report warn_if_unwelded(const Mesh& mesh,
                                  const char* consequence = "seams count as open borders");

/// Per point slot, the point that would stand for it if the borders were welded exactly.
[[nodiscard]] ARRIS_API IndexedArray<PointIndex, PointIndex> places_of_points(RawMesh raw);

}  // namespace arris

#include <arris/detail/restore_macros.h>
