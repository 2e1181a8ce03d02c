#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

#include <cstddef>

namespace arris {

struct CatmullClarkOptions {
  /// Each level makes a quad of every corner.
  int levels = 1;
  /// A larger result is refused before any change.
  std::size_t max_faces = 50'000'000;
  /// Moves UVs by the same rules as points, so that textures do not slide; those on seams stay
  /// linear.
  bool smooth_uvs = false;
};

/// Applies Catmull and Clark's subdivision (1978) to any polygons. Open borders, sharp edges and
/// edges where the surface branches become cubic B-splines, and a point where three meet stays.
/// Morph offsets follow the same rules; other attributes are interpolated within each face, so
/// seams stay. Points, vertices and faces stay live; edges go stale. Counts "points_added" and
/// "faces_added".
ARRIS_API absl::StatusOr<Report> catmull_clark(Mesh& mesh, const CatmullClarkOptions& options = {},
                                               const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
