#pragma once

#include <arris/context.h>
#include <arris/mesh.h>

#include <span>

namespace arris::uv {

/// As `tangents`, but that the other faces keep the values that they have.
absl::Status renew_tangents(Mesh& mesh, std::span<const FaceIndex> faces, const Context& context);

}  // namespace arris::uv
