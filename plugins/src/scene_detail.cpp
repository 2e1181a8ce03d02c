#include "scene_detail.h"
#include <absl/strings/str_cat.h>
#include <arris/io/frames.h>
#include <algorithm>

namespace arris::detail {

absl::StatusOr<Report> simplify_in_scene(Asset& asset, const SceneSpace& scene,
                                         std::span<const std::size_t> meshes,
                                         const SimplifyOptions& options, const Context& context) {
  ARRIS_ASSIGN(std::vector<std::vector<SkinPose>> poses, sample_skin_poses(asset, kSkinPoses));
  std::vector<MeshToSimplify> all;
  for (const std::size_t mesh : meshes) {
    scene.bring_along(mesh, poses[mesh]);
    all.push_back({&asset.meshes[mesh].mesh, poses[mesh]});
  }
  return simplify_together(all, options, context);
}

absl::StatusOr<Report> add_levels(Asset& asset, const LodsStep& step, const Reduce& reduce,
                                  const Context& context) {
  ARRIS_ASSIGN(const std::size_t had, count_levels(asset));
  if (had > 0) {
    return absl::FailedPreconditionError(
        "it has levels of detail already; start from a file without them");
  }
  std::vector<Instance> instances = asset.instances;
  for (std::size_t mesh = 0; mesh < asset.meshes.size() && asset.instances.empty(); ++mesh) {
    instances.push_back({.mesh = mesh, .name = asset.meshes[mesh].name});
  }
  std::vector<bool> is_placed(asset.meshes.size());
  std::ranges::for_each(instances, [&](const Instance& each) { is_placed.at(each.mesh) = true; });
  std::vector<Asset::Levels> all;
  for (std::size_t mesh = 0; mesh < is_placed.size(); ++mesh) {
    if (is_placed[mesh] && asset.meshes[mesh].mesh.face_count() > 0) {
      all.push_back({.mesh = mesh, .as_nodes = step.as == LodsStep::As::nodes});
    }
  }
  Report report;
  std::vector<NamedMesh> made;
  const auto count = static_cast<double>(step.ratios.size());
  for (std::size_t n = 0; n < step.ratios.size(); ++n) {
    SimplifyOptions options = static_cast<const SimplifyOptions&>(step);
    options.ratio = step.ratios[n];
    std::vector<NamedMesh> copies = asset.meshes;
    std::swap(copies, asset.meshes);
    const absl::StatusOr<Report> reduced = reduce(
        options, context.part(static_cast<double>(n) / count, static_cast<double>(n + 1) / count));
    std::swap(copies, asset.meshes);
    ARRIS_TRY(reduced);
    for (const std::string& warning : reduced->warnings) {
      report.warn(absl::StrCat("level ", n + 1, ": ", warning));
    }
    for (Asset::Levels& levels : all) {
      NamedMesh& copy = copies[levels.mesh];
      levels.coarser.push_back(asset.meshes.size() + made.size());
      report.add(absl::StrCat("faces_in_level_", n + 1), copy.mesh.face_count());
      made.push_back({absl::StrCat(copy.name, "_LOD", n + 1), std::move(copy.mesh)});
    }
  }
  std::ranges::move(made, std::back_inserter(asset.meshes));
  asset.instances = std::move(instances);
  asset.levels = std::move(all);
  return report;
}

}  // namespace arris::detail
