#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/operators/select.h>
#include <arris/report.h>
#include <arris/units.h>

namespace arris {

struct ExtrudeOptions {
  /// Along the normals; inward if negative. It must be given.
  Length distance = 0;
  /// Gives every face walls of its own.
  bool each = false;
  const SurfaceSelection* selection = nullptr;
};

/// Lifts the selected faces of any mesh on walls of quads, which get UVs, normals and sharp edges.
/// Faces and points stay live. Counts "faces_lifted" and "faces_added".
ARRIS_API absl::StatusOr<Report> extrude(Mesh& mesh, const ExtrudeOptions& options,
                                         const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
