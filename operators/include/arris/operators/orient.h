#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

namespace arris {

struct OrientOptions {
  /// False turns every closed component outward, the wall of a cavity too.
  bool keep_cavities = true;
};

/// Turns faces over until each component is wound one way: outward if it is closed, and otherwise
/// as most of its area was. Weld first, as faces that share no points do not hang together.
///
/// Where three or more faces meet, sheets are turned so that as many run each way as can; so a
/// double-sided surface stays as it is. A closed component inside another stays the wall of a
/// cavity if it faced inward, and becomes one if the other was inside out.
/// Shading normals follow a turned face, unless they
/// already pointed the new way; displacement normals are recomputed. A surface with one side, such
/// as a Moebius strip, gets a warning.
///
/// If any face turns, every element handle goes stale, and cuts close as in `weld`. Counts
/// "components" and "faces_flipped".
ARRIS_API absl::StatusOr<Report> orient(Mesh& mesh, const OrientOptions& options = {},
                                        const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
