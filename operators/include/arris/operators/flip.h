#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

namespace arris {

struct FlipOptions {};

/// Turns every face over, with its normals and tangent signs. Edge, half-edge and corner handles go
/// stale. Counts "faces_flipped".
ARRIS_API absl::StatusOr<Report> flip(Mesh& mesh, const FlipOptions& options = {},
                                      const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
