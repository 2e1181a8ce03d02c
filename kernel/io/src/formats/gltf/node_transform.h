#pragma once

#include <arris/transform.h>

#include <array>
#include <cstddef>

#include "formats/gltf/json.h"

namespace arris::io::gltf {

Transform compose(Vec3 translation, const std::array<double, 4>& quaternion, Vec3 scale);
Transform local_transform(const Field& node);

/// What rounding to `float` explains, and what arithmetic in `double` does.
inline constexpr double kFloatSlack = 1e-5;
inline constexpr double kDoubleSlack = 1e-10;
[[nodiscard]] bool nearly_equal(const Transform& a, const Transform& b, double tolerance);

/// One node cannot hold such a transform.
[[nodiscard]] bool shears(const Transform& transform);
/// Replaces a node's transform by one that does not shear.
void set_transform(const Slot& node, const Transform& transform);

struct NewNode {
  /// The one to give a parent, and the one to give a mesh or children. They differ for a shear.
  std::size_t outer;
  std::size_t inner;
};
NewNode add_node(const Slot& nodes, const Transform& transform, std::string_view name);

}  // namespace arris::io::gltf
