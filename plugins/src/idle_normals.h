#pragma once

#include <arris/detail/bound_step.h>
#include <arris/io/asset.h>

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace arris::detail {

/// Takes shading normals out of the meshes over a run of steps that ignore them, where the next
/// step replaces them. The result is the same, and so are the attribute's handles.
class IdleNormals {
 public:
  /// Call it before each step, with that step and all that follow.
  void prepare(Asset& asset, std::span<const std::shared_ptr<const BoundStep>> steps,
               const Context& context);

 private:
  /// A mesh's position in the asset, and a table that has its column with no rows.
  std::vector<std::pair<std::size_t, AttributeTable>> set_aside_;
  /// How many steps are yet to run before the one that replaces them.
  std::size_t steps_left_ = 0;
};

}  // namespace arris::detail
