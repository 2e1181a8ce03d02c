#pragma once

#include <arris/io/asset.h>
#include <arris/measure.h>

#include <cstddef>
#include <optional>
#include <vector>

namespace arris::detail {

/// Per mesh, the instance where it is largest; null if it has none.
[[nodiscard]] std::vector<const Instance*> largest_instances(const Asset& asset);

/// Takes an asset's meshes to where they stand in its scene, and back. In between, the instances
/// are out of date.
class SceneSpace {
 public:
  /// A mesh that is placed several times goes to where it is largest.
  explicit SceneSpace(Asset& asset);
  /// Points that have not moved get their old coordinates exactly.
  void leave(Asset& asset) const;

  /// From a mesh, as it now is, to each place where it stands. Empty if it is not in the scene.
  [[nodiscard]] const std::vector<Transform>& copies_of(std::size_t mesh) const {
    return copies_[mesh];
  }
  /// Takes poses from a mesh's own space to where it now is.
  void bring_along(std::size_t mesh, std::span<std::vector<Transform>> poses) const;

  /// Round the faces of every instance.
  [[nodiscard]] Bounds bounds(const Asset& asset) const;

 private:
  std::vector<Transform> placements_;
  std::vector<std::vector<Transform>> copies_;
};

/// Moves the whole scene, by its nodes if it has any.
void move_scene(Asset& asset, const Transform& transform);
/// Whether moving each mesh in its own space would not amount to one move of the scene.
[[nodiscard]] bool would_pull_apart(const Asset& asset, const Transform& transform);

}  // namespace arris::detail
