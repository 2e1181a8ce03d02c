#pragma once

#include <arris/raw_mesh.h>

namespace arris::detail {

/// Why collapsing this half-edge would change the surface's topology, or null if it would not.
/// This is the link condition (Dey, Edelsbrunner, Guha and Nekhayev, 1999), by points, not
/// vertices.
const char* reason_not_to_collapse(RawMesh raw, HalfEdgeIndex h);

}  // namespace arris::detail
