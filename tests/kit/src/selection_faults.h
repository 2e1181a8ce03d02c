#pragma once

#include <arris/operators/select.h>

#include "faults.h"

namespace arris::testing {

/// Selects the faces on one side of the mesh, and numbers the others in an attribute.
SurfaceSelection select_half(Mesh& mesh);
/// A change to the faces that it left out, or a crack.
std::optional<Fault> find_trespass(const Mesh& before, const Mesh& after, Change declared);

}  // namespace arris::testing
