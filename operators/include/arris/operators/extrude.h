#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/operators/select.h>
#include <arris/report.h>
#include <arris/units.h>

#include <span>
#include <vector>

namespace arris {

struct ExtrudeOptions {
  /// Along the normals; inward if negative. It must be given.
  Length distance = 0;
  /// Gives every face walls of its own.
  bool each = false;
  const SurfaceSelection* selection = nullptr;
};

/// Lifts the selected faces of any mesh on walls of quads, which get UVs, normals and sharp edges.
/// Faces and points stay live. Counts "faces_lifted" and "walls".
ARRIS_API absl::StatusOr<Report> extrude(Mesh& mesh, const ExtrudeOptions& options,
                                         const Context& context = {});

/// The first half of that: puts walls with no height round the faces, and returns the lifted side
/// above each.
ARRIS_API std::vector<HalfEdge> raise_walls(Mesh& mesh, std::span<const Face> faces, bool each);

/// The second half: moves the faces' points so that each face goes `distance` along its own normal,
/// as nearly as a move of three times that allows. Handles stay live.
ARRIS_API void offset_faces(Mesh& mesh, std::span<const Face> faces, double distance);

}  // namespace arris

#include <arris/detail/restore_macros.h>
