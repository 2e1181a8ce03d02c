#pragma once

#include <arris/mesh.h>

#include <span>
#include <vector>

namespace arris {

/// Puts walls with no height round the faces, and returns the lifted side
/// above each.
std::vector<HalfEdge> raise_walls(Mesh& mesh, std::span<const Face> faces, bool each);

/// Moves the faces' points so that each face goes `distance` along its own normal,
/// as nearly as a move of three times that allows. Handles stay live.
void offset_faces(Mesh& mesh, std::span<const Face> faces, double distance);

}  // namespace arris
