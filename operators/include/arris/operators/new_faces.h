#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/units.h>

#include <span>
#include <vector>

namespace arris {

/// New faces that lie in one plane, more or less.
struct FlatPatch {
  std::vector<Face> faces = {};
  /// The side of an older face that the patch unfolds from.
  HalfEdge from = {};
};

/// Gives each patch UVs, in every set, with no stretch and at the density of the older face's
/// island. It is moved, and shrunk if need be, to stay within the box round that island, so that an
/// atlas shows nothing foreign on it. Handles stay live.
ARRIS_API void map_new_faces(Mesh& mesh, std::span<const FlatPatch> patches);

/// Flags as sharp those of the faces' edges that bend by more than `angle`. Gives the faces
/// whichever of normals and tangents the mesh has, and across a smooth edge takes an older face's
/// normals, which stay. Drops the displacement normals. Handles stay live.
ARRIS_API void shade_new_faces(Mesh& mesh, std::span<const Face> faces, Angle angle = degrees(30));

}  // namespace arris

#include <arris/detail/restore_macros.h>
