#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

namespace arris {

/// Applied in this order, about the origin.
struct TransformOptions {
  /// No component may be 0.
  Vec3 scale = {1, 1, 1};
  /// Degrees about x, then y, then z.
  Vec3 rotate = {};
  Vec3 translate = {};
};

/// Moves the mesh with its normals, tangents and morph offsets. A mirror keeps outside outside;
/// edge, half-edge and corner handles then go stale.
ARRIS_API absl::StatusOr<Report> transform(Mesh& mesh, const TransformOptions& options,
                                           const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
