#include <arris/detail/asset_facts.h>
#include <arris/io/flatten.h>
#include <arris/io/frames.h>
#include <arris/transform.h>
#include <algorithm>
#include <cmath>
#include <numbers>
#include "formats/gltf/gltf.h"
#include "formats/gltf/pairing.h"
#include "formats/gltf/read_scene.h"
#include "formats/gltf/tracks.h"

namespace arris {

namespace io::gltf {
namespace {

/// Parts of a file that only these functions look into may turn out to be malformed.
template <class Job>
auto with_document(const Asset& asset, const Job& job) -> decltype(job(*asset.gltf)) {
  if (!std::ranges::all_of(asset.instances,
                           [&](const Instance& each) { return each.mesh < asset.meshes.size(); })) {
    return absl::InvalidArgumentError("an instance refers to a mesh that the asset lacks");
  }
  try {
    Document empty;
    empty.json = parse_json(kEmptyFile);
    const std::shared_ptr<const Document> held = asset.gltf;
    return job(held ? *held : empty);
  } catch (const BadInput& fault) {
    return absl::InvalidArgumentError(fault.what());
  }
}

void move_instances(std::span<const std::size_t> matches, const Frame& frame,
                    const Document& document, Asset& asset) {
  for (std::size_t n = 0; n < matches.size(); ++n) {
    const auto& [then, node] = document.placements[n];
    if (matches[n] == kNone || document.root()["nodes"].at(node)["skin"]) {
      continue;
    }
    Transform& now = asset.instances[matches[n]].transform;
    now = then.transform.is_invertible() ? now * then.transform.inverse() * frame.worlds[node] *
                                               document.nodes[node].world.inverse() * then.transform
                                         : asset.gltf_transform * frame.worlds[node];
  }
}

/// Spread over the animations that move one of the joints, and over their lengths.
std::vector<detail::SkinPose> sample_skin(const Skin& skin,
                                          std::span<const std::vector<Track>> animations,
                                          std::size_t count, const Document& document) {
  std::vector<std::size_t> joints = skin.joints;
  std::ranges::sort(joints);
  std::vector<std::span<const Track>> moving(animations.begin(), animations.end());
  std::erase_if(moving, [&](std::span<const Track> tracks) {
    return std::ranges::none_of(
        tracks, [&](const Track& track) { return std::ranges::binary_search(joints, track.node); });
  });
  std::vector<detail::SkinPose> poses;
  for (std::size_t n = 0; n < count && !moving.empty(); ++n) {
    const std::span<const Track> tracks = moving[n * moving.size() / count];
    const double share = std::fmod(0.5 + (static_cast<double>(n) * std::numbers::phi), 1);
    poses.push_back(Frame(tracks, share * duration_of(tracks), document).matrices_of(skin));
  }
  return poses;
}

}  // namespace
}  // namespace io::gltf

absl::StatusOr<std::vector<AnimationInfo>> list_animations(const Asset& asset) {
  return io::gltf::with_document(
      asset, [&](const io::gltf::Document& document) -> absl::StatusOr<std::vector<AnimationInfo>> {
        std::vector<AnimationInfo> all;
        for (const io::gltf::Field& animation : document.root()["animations"].items()) {
          all.push_back({std::string(animation["name"].text()),
                         duration_of(read_tracks(animation, document))});
        }
        return all;
      });
}

absl::StatusOr<Asset> bake_frame(Asset asset, std::size_t animation, double seconds) {
  using namespace io::gltf;
  const absl::Status posed = with_document(asset, [&](const Document& document) -> absl::Status {
    const Field animations = document.root()["animations"];
    if (animation >= animations.size() || !std::isfinite(seconds)) {
      return absl::InvalidArgumentError(
          "the asset has no such animation, or the time is not finite");
    }
    const Frame frame(read_tracks(animations.at(animation), document), seconds, document);
    const std::vector<std::size_t> matches =
        match_instances(asset.instances, document, Pairing(asset, document).meshes);
    ARRIS_TRY(io::strike_poses(asset, &frame));
    move_instances(matches, frame, document, asset);
    ARRIS_ASSIGN(asset.gltf, io::merge_materials({&asset, 1}));
    return absl::OkStatus();
  });
  ARRIS_TRY(posed);
  return bake_instances(std::move(asset));
}

absl::StatusOr<std::vector<std::vector<detail::SkinPose>>> detail::sample_skin_poses(
    const Asset& asset, std::size_t count) {
  using namespace io::gltf;
  return with_document(
      asset,
      [&](const Document& document) -> absl::StatusOr<std::vector<std::vector<detail::SkinPose>>> {
        std::vector<std::vector<detail::SkinPose>> poses(asset.meshes.size());
        std::vector<std::vector<Track>> animations;
        for (const Field& animation : document.skins.empty()
                                          ? std::vector<Field>()
                                          : document.root()["animations"].items()) {
          animations.push_back(read_tracks(animation, document));
        }
        const Pairs meshes = Pairing(asset, document).meshes;
        std::map<std::size_t, std::vector<detail::SkinPose>> of_skins;
        for (const auto& [instance, node] : document.placements) {
          const std::size_t skin = document.root()["nodes"].at(node)["skin"].count_or(kNone);
          const std::size_t mesh = meshes.position_of[instance.mesh];
          if (skin == kNone || mesh == kNone || !poses[mesh].empty() ||
              !instance.transform.is_invertible()) {
            continue;
          }
          if (!of_skins.contains(skin)) {
            of_skins[skin] = sample_skin(document.skins[skin], animations, count, document);
          }
          const Transform back = instance.transform.inverse();
          for (detail::SkinPose& pose : poses[mesh] = of_skins[skin]) {
            std::ranges::for_each(pose, [&](Transform& matrix) { matrix = back * matrix; });
          }
        }
        return poses;
      });
}

absl::StatusOr<std::size_t> count_levels(const Asset& asset) {
  return io::gltf::with_document(
      asset, [&](const io::gltf::Document& document) -> absl::StatusOr<std::size_t> {
        std::size_t most = 0;
        for (const io::gltf::Field& node : document.root()["nodes"].items()) {
          most = std::max(most, levels_of(node).size());
        }
        for (const Asset::Levels& levels : asset.levels) {
          most = std::max(most, levels.coarser.size());
        }
        return most;
      });
}

absl::Status switch_to_level(Asset& asset, std::size_t level) {
  using namespace io::gltf;
  return with_document(asset, [&](const Document& document) -> absl::Status {
    std::vector<bool> is_switched(asset.meshes.size(), level == 0);
    const auto put = [&](std::size_t finest, std::size_t coarse, const Transform& move) {
      if (std::max(finest, coarse) < asset.meshes.size() && !is_switched[finest]) {
        is_switched[finest] = true;
        asset.meshes[finest].mesh = asset.meshes[coarse].mesh;
        apply_transform(asset.meshes[finest].mesh, move);
      }
    };
    const auto pick = [&](const auto& list) {
      return list[std::clamp<std::size_t>(level, 1, list.size()) - 1];
    };
    for (const Asset::Levels& levels : asset.levels) {
      put(levels.mesh, levels.coarser.empty() ? kNone : pick(levels.coarser), {});
    }
    const Field nodes = document.root()["nodes"];
    const Pairs meshes = Pairing(asset, document).meshes;
    for (const auto& [instance, node] : document.placements) {
      const std::vector<Field> levels = levels_of(nodes.at(node));
      const std::size_t other = levels.empty() ? kNone : pick(levels).index(nodes.size());
      if (const Transform& own = document.nodes[node].local;
          nodes.at(other)["mesh"] && own.is_invertible()) {
        const bool is_in_place = nodes.at(node)["skin"] || own == document.nodes[other].local;
        put(meshes.position_of[instance.mesh], meshes.position_of[nodes.at(other)["mesh"].count()],
            is_in_place ? Transform{} : own.inverse() * document.nodes[other].local);
      }
    }
    return absl::OkStatus();
  });
}

}  // namespace arris
