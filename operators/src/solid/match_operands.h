#pragma once

#include <arris/context.h>
#include <arris/mesh.h>
#include <arris/status.h>

#include <deque>
#include <vector>

namespace arris::solid {

/// Points some of the operands to copies that have what they lacked: normals if another has any,
/// tangents if the first or one with a material has, and the first one's other attributes from the
/// nearest place on `model`, which is that one or part of it. Fails if two use one attribute name
/// for two types.
absl::Status match_attributes(std::vector<const Mesh*>& operands, const Mesh& model,
                              std::deque<Mesh>& copies, const Context& context);

/// Moves the faces of `guest` that lie within `distance` of one of `host`'s along their normals: by
/// `with_it` times that where the two face the same way, and `against_it` times where they do not.
void push_near_faces(Mesh& guest, const Mesh& host, double distance, double with_it,
                     double against_it);

}  // namespace arris::solid
