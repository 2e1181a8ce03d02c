#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/transform.h>

#include <span>
#include <string>
#include <vector>

namespace arris {

/// What a mesh does not know of itself. It is valid for one call of an operator.
struct MeshSetting {
  std::string name = {};
  /// The names that the face attributes "material", "group" and "object" count into.
  std::span<const std::string> materials = {};
  std::span<const std::string> groups = {};
  std::span<const std::string> objects = {};
  /// From the mesh, as the operator sees it, to each place where it stands in the scene. After
  /// `scene`, one of them is the identity. Empty if it stands nowhere.
  std::vector<Transform> placements = {Transform{}};
  /// Poses from the animations that move its joints, each with a skinning matrix for every joint,
  /// in the space that the operator sees.
  std::vector<std::vector<Transform>> poses = {};
  /// How many meshes this step has been given before it.
  std::size_t turn = 0;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
