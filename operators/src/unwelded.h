#pragma once

#include <arris/mesh.h>
#include <arris/report.h>

namespace arris::detail {

/// A report that warns if the mesh is in loose pieces, whose borders an operator treats apart.
Report warn_if_unwelded(const Mesh& mesh, const char* consequence = "seams count as open borders");

}  // namespace arris::detail
