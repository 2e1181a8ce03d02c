#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

#include <cstddef>

namespace arris {

class SurfaceSelection;

struct HollowOptions {
  /// It must be given. The wall is nowhere thinner than 0.9 of it, unless the part itself was.
  Length thickness = 0;
  /// Refuses a wall so thin that its cavity would start with more triangles.
  std::size_t max_faces = 20'000'000;
  /// It must be of whole parts.
  const SurfaceSelection* selection = nullptr;
};

/// Makes the mesh a solid, by `repair`, and gives it closed cavities wherever it is thicker than
/// two walls. They take their values, but for shading, from the nearest place on the surface.
/// Handles stay live if it was a solid. A failure changes nothing. Counts what `repair` does, and
/// "faces_added".
ARRIS_API absl::StatusOr<Report> hollow(Mesh& mesh, const HollowOptions& options,
                                        const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
