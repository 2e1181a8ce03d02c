#pragma once

#include <arris/mesh.h>

/// @file
/// Normals and tangents for faces that had none, in a mesh whose other faces do. Each function
/// needs the mesh to have that attribute.

namespace arris::io {

/// The face's own normal, which is how a renderer shades a face without any.
void give_stand_in_normals(Mesh& mesh, FaceIndex face);
/// The direction of rising u if the face has one, at right angles to each corner's normal.
void give_stand_in_tangents(Mesh& mesh, FaceIndex face);

/// Whether only its smoothing groups say that some of a mesh is smooth.
[[nodiscard]] bool is_smoothed_by_groups(const Mesh& mesh);
/// Adds the normals that those groups stand for.
void give_normals_of_smoothing_groups(Mesh& mesh);

/// Whether the face's values are those above, so that leaving them out loses nothing.
[[nodiscard]] bool has_stand_in_normals(const Mesh& mesh, FaceIndex face);
[[nodiscard]] bool has_stand_in_tangents(const Mesh& mesh, FaceIndex face);

}  // namespace arris::io
