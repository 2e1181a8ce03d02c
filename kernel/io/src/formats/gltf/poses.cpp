#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "files/input_limits.h"
#include "formats/gltf/document.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/node_transform.h"
#include "formats/gltf/pairing.h"
#include "formats/gltf/tracks.h"
#include "scene/deform.h"

namespace arris::io {
namespace gltf {
namespace {

/// How a node deforms its mesh. A list is empty where it would change nothing.
struct Pose {
  std::vector<double> weights = {};
  /// Within the space of the node's instance.
  std::vector<Transform> joints = {};

  [[nodiscard]] bool is_rest() const { return weights.empty() && joints.empty(); }
};

Pose pose_of(const Document& document, std::size_t mesh, std::size_t placement,
             const Frame* frame) {
  Pose pose;
  const Field node = placement != kNone
                         ? document.root()["nodes"].at(document.placements[placement].node)
                         : Field();
  for (const Field& weight :
       (node["weights"] ? node : document.root()["meshes"].at(mesh))["weights"].items()) {
    pose.weights.push_back(weight.number_or(0));
  }
  if (frame != nullptr && node && frame->weights.contains(document.placements[placement].node)) {
    pose.weights = frame->weights.at(document.placements[placement].node);
  }
  if (std::ranges::all_of(pose.weights, [](double weight) { return weight == 0; })) {
    pose.weights.clear();
  }
  if (!node["skin"] || !document.placements[placement].instance.transform.is_invertible()) {
    return pose;
  }
  // Exporters round bind matrices to floats, and each joint of a chain adds to the error.
  constexpr double kRestSlack = 10 * kFloatSlack;
  const Transform& place = document.placements[placement].instance.transform;
  const Skin& skin = document.skins[node["skin"].count()];
  const std::vector<Transform> matrices =
      frame != nullptr ? frame->matrices_of(skin) : skin.matrices;
  if (!std::ranges::all_of(matrices, [&](const Transform& matrix) {
        return nearly_equal(place, matrix, kRestSlack);
      })) {
    for (const Transform& matrix : matrices) {
      pose.joints.push_back(place.inverse() * matrix);
    }
  }
  return pose;
}

/// The instances of one mesh that one node makes.
struct PosedGroup {
  std::vector<std::size_t> instances;
  std::size_t number = 0;
  std::size_t placement = kNone;
};
/// By position of the mesh, and node.
using PosedGroups = std::map<std::pair<std::size_t, std::size_t>, PosedGroup>;

PosedGroups find_groups(const Asset& asset, const Frame* frame) {
  if (!asset.gltf || (asset.gltf->keeps_bind_pose && frame == nullptr)) {
    return {};
  }
  const Document& document = *asset.gltf;
  const Pairs meshes = Pairing(asset, document).meshes;
  std::vector<std::size_t> placement_of(asset.instances.size(), kNone);
  const std::vector<std::size_t> matches = match_instances(asset.instances, document, meshes);
  for (std::size_t placement = 0; placement < matches.size(); ++placement) {
    if (matches[placement] != kNone) {
      placement_of[matches[placement]] = placement;
    }
  }
  PosedGroups groups;
  for (std::size_t n = 0;
       n < (asset.instances.empty() ? asset.meshes.size() : asset.instances.size()); ++n) {
    const std::size_t mesh = asset.instances.empty() ? n : asset.instances[n].mesh;
    const std::size_t placement = asset.instances.empty() ? kNone : placement_of[n];
    if (!meshes.is_new(mesh) &&
        (!document.skins.empty() || document.meshes[meshes.number_of[mesh]].targets > 0)) {
      PosedGroup& group =
          groups[{mesh, placement != kNone ? document.placements[placement].node : kNone}];
      group.instances.push_back(n);
      group.number = meshes.number_of[mesh];
      group.placement = placement;
    }
  }
  return groups;
}

absl::Status strike_each(Asset& asset, const Frame* frame) {
  const PosedGroups groups = find_groups(asset, frame);
  std::size_t copied = 0;
  // A mesh's last group takes the mesh itself, unless another needs it at rest.
  std::vector<bool> is_needed_at_rest(asset.meshes.size());
  for (auto at = groups.begin(); at != groups.end(); ++at) {
    const auto& [key, group] = *at;
    std::size_t mesh = key.first;
    const Pose pose = pose_of(*asset.gltf, group.number, group.placement, frame);
    if (pose.is_rest()) {
      is_needed_at_rest[mesh] = true;
      continue;
    }
    if (is_needed_at_rest[mesh] ||
        (std::next(at) != groups.end() && std::next(at)->first.first == mesh)) {
      copied +=
          std::max(asset.meshes[mesh].mesh.face_count(), asset.meshes[mesh].mesh.point_count());
      if (copied > kMaxBakedElements) {
        return absl::ResourceExhaustedError("baking the poses would add more than the limit of " +
                                            std::to_string(kMaxBakedElements) + " faces");
      }
      asset.meshes.push_back(asset.meshes[mesh]);
      mesh = asset.meshes.size() - 1;
      for (const std::size_t instance : group.instances) {
        asset.instances[instance].mesh = mesh;
      }
    }
    if (!pose.weights.empty()) {
      apply_morphs(asset.meshes[mesh].mesh, pose.weights);
    }
    if (!pose.joints.empty()) {
      apply_skin(asset.meshes[mesh].mesh, pose.joints);
    }
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace gltf

bool has_poses(const Asset& asset) {
  try {
    return std::ranges::any_of(gltf::find_groups(asset, nullptr), [&](const auto& entry) {
      return !gltf::pose_of(*asset.gltf, entry.second.number, entry.second.placement, nullptr)
                  .is_rest();
    });
  } catch (const BadInput&) {
    return true;  // For `strike_poses` to report.
  }
}

absl::Status strike_poses(Asset& asset, const gltf::Frame* frame) {
  try {
    return gltf::strike_each(asset, frame);
  } catch (const BadInput& fault) {
    return absl::InvalidArgumentError(fault.what());
  }
}

}  // namespace arris::io
