#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

#include <cstdint>

namespace arris {

enum class SharpFrom : std::uint8_t {
  angle,    ///< Where two faces' normals differ by more than the angle.
  normals,  ///< Where the mesh's own shading normals break, which keeps an artist's choices.
};

struct MarkSharpOptions {
  /// From 0 to 180 degrees. Faces that meet at just this angle are smooth.
  Angle angle = degrees(30);
  SharpFrom from = SharpFrom::angle;
};

/// Sets `attributes::kSharp` on edges between two faces, and clears none. Handles stay live.
/// Counts "edges_marked".
ARRIS_API absl::StatusOr<Report> mark_sharp(Mesh& mesh, const MarkSharpOptions& options = {},
                                            const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
