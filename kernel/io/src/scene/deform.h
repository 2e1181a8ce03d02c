#pragma once

#include <arris/mesh.h>
#include <arris/transform.h>

#include <span>

namespace arris::io {

/// Adds each morph target, by its weight, to the positions and to the attributes that it offsets.
void apply_morphs(Mesh& mesh, std::span<const double> weights);
/// Moves each point, with its normals and tangents, by the weighted mean of its joints' matrices.
void apply_skin(Mesh& mesh, std::span<const Transform> matrices);

}  // namespace arris::io
