#pragma once

#include <arris/detail/asset_facts.h>
#include <arris/mesh_setting.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "scene_space.h"

namespace arris::detail {

/// What each mesh of an asset is told of itself.
class MeshSettings {
 public:
  MeshSettings(const Asset& asset, const std::optional<SceneSpace>& scene,
               std::vector<std::vector<SkinPose>> poses)
      : materials_(asset.materials.size()) {
    std::ranges::transform(asset.materials, materials_.begin(), &Material::name);
    for (const NamedMesh& named : asset.meshes) {
      settings_.push_back({named.name, materials_, asset.groups, asset.objects,
                           scene ? scene->copies_of(settings_.size())
                                 : std::vector<Transform>(asset.instances.empty() ? 1 : 0)});
    }
    for (std::size_t mesh = 0; mesh < poses.size(); ++mesh) {
      settings_[mesh].poses = std::move(poses[mesh]);
      if (scene) {
        scene->bring_along(mesh, settings_[mesh].poses);
      }
    }
    for (const Instance& instance : scene ? std::span<const Instance>() : asset.instances) {
      settings_.at(instance.mesh).placements.push_back(instance.transform);
    }
  }

  /// Call it as the mesh's turn comes.
  const MeshSetting& take(std::size_t mesh) {
    settings_[mesh].turn = turns_++;
    return settings_[mesh];
  }

 private:
  std::vector<std::string> materials_;
  std::vector<MeshSetting> settings_;
  std::size_t turns_ = 0;
};

}  // namespace arris::detail
