#pragma once

#include <arris/mesh.h>
#include <arris/units.h>

#include <functional>
#include <span>

namespace arris {

/// Joins those of the faces that are coplanar; the points on the polygons' sides stay. If `wants`
/// is given, it joins only the flat patches that have a face for which that is true.
void join_flat_faces(Mesh& mesh, std::span<const Face> faces, Angle angle,
                     const std::function<bool(FaceIndex)>& wants = {});

}  // namespace arris
