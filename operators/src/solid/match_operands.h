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

}  // namespace arris::solid
