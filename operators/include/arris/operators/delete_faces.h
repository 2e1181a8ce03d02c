#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/operators/select.h>
#include <arris/report.h>

namespace arris {

struct DeleteFacesOptions {
  /// It must be given.
  const SurfaceSelection* selection = nullptr;
};

/// Removes the selected faces of any mesh with the points that only they used, and the selected
/// points that no face uses. Other faces and points stay live. Counts "faces_removed" and
/// "points_removed".
ARRIS_API absl::StatusOr<Report> delete_faces(Mesh& mesh, const DeleteFacesOptions& options,
                                              const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
