#pragma once

#include <arris/context.h>
#include <arris/mesh.h>

namespace arris::detail {

/// Sets the tangents of a mesh that has UVs and normals, and nothing else.
void set_tangents(Mesh& mesh, const Context& context);

}  // namespace arris::detail
