#pragma once

#include <arris/mesh.h>

namespace arris::solid {

/// Moves the faces of `guest` that lie within `distance` of one of `host`'s along their normals: by
/// `with_it` times that where the two face the same way, and `against_it` times where they do not.
void push_near_faces(Mesh& guest, const Mesh& host, double distance, double with_it,
                     double against_it);

}  // namespace arris::solid
