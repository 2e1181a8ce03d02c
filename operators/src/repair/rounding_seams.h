#pragma once

#include <arris/context.h>
#include <arris/mesh.h>

namespace arris::detail {

/// Round each point, gives corners whose values differ only by an exporter's rounding the very same
/// value, so that they make no seam.
void close_rounding_seams(Mesh& mesh, const Context& context);

}  // namespace arris::detail
