#pragma once

#include <vector>

#include "faults.h"

namespace arris::testing {

/// In a face that is concave or has no area, a sound edit may well make a face with no UV area.
bool has_only_convex_faces(const Mesh& mesh);

/// Gives every face an area in UV space, unless the mesh has such UVs. `marks_edges` flags every
/// edge as sharp, and gives it a value that no new edge starts with.
Mesh mapped_and_marked(Mesh mesh, bool marks_edges);

/// What the checks of level 2 find, in the valid result of such a mesh.
std::vector<Fault> find_strict_faults(const Mesh& before, const Mesh& after, Change declared);

}  // namespace arris::testing
