#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

namespace arris {

struct TangentsOptions {};

/// Sets `attributes::kTangent` as MikkTSpace does (Mikkelsen, 2008), from the shading normals,
/// which are computed if missing, and the first UV set or the one in `attributes::kTangentUvSet`.
/// Morph tangents follow. A mesh without UVs gets a warning instead. Handles stay live.
ARRIS_API absl::StatusOr<Report> tangents(Mesh& mesh, const TangentsOptions& options = {},
                                          const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
