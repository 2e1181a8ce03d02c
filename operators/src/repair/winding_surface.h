#pragma once

#include <arris/context.h>
#include <arris/mesh.h>
#include <arris/status.h>

namespace arris::detail {

/// A new, closed surface round where a mesh's winding number is above a half, with its values. It
/// lies on the faces where there are any, and keeps no detail below about 1 % of the diagonal.
absl::StatusOr<Mesh> winding_surface(const Mesh& mesh, const Context& context);

}  // namespace arris::detail
