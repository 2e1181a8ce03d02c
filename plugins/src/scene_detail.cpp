#include "scene_detail.h"
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <arris/detail/asset_facts.h>
#include <arris/io/frames.h>
#include <arris/operators/simplify_together.h>
#include <algorithm>

namespace arris::detail {
namespace {

struct Level {
  double ratio;
  std::vector<NamedMesh> meshes;
  Report report;
};

absl::StatusOr<Level> reduce_copies(Asset& asset, SimplifyOptions options, double ratio,
                                    const Reduce& reduce, const Context& context) {
  options.ratio = ratio;
  std::vector<NamedMesh> copies = asset.meshes;
  std::swap(copies, asset.meshes);
  absl::StatusOr<Report> report = reduce(options, context);
  std::swap(copies, asset.meshes);
  ARRIS_TRY(report);
  return Level{ratio, std::move(copies), *std::move(report)};
}

/// Where a ratio is out of reach, the last collapses that can be made wreck the shape. So the level
/// stops a little before them, but at no higher a ratio than `ceiling`.
absl::StatusOr<Level> make_level(Asset& asset, const LodsStep& step, std::size_t number,
                                 double ceiling, const Reduce& reduce, const Context& context) {
  constexpr double kMargin = 1.2;
  const double ratio = step.ratios[number];
  ARRIS_ASSIGN(Level level, reduce_copies(asset, step, ratio, reduce, context));
  const auto over = static_cast<double>(level.report.count("faces_over_target"));
  if (over == 0) {
    return level;
  }
  const double faces =
      (static_cast<double>(level.report.count("faces_removed")) + over) / (1 - ratio);
  const double least = ratio + (over / faces);
  ARRIS_ASSIGN(level, reduce_copies(asset, step,
                                    std::clamp(kMargin * least, least, std::max(least, ceiling)),
                                    reduce, context.part(1, 1)));
  level.report.warn(absl::StrFormat(
      "the ratio %g is out of reach, and below %.2g the shape breaks up, so it has that; %s", ratio,
      level.ratio,
      step.keep_seams ? "prune or keep-seams=false goes further" : "prune goes further"));
  return level;
}

}  // namespace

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
  double ceiling = 1;
  const auto count = static_cast<double>(step.ratios.size());
  for (std::size_t n = 0; n < step.ratios.size(); ++n) {
    ARRIS_ASSIGN(Level level, make_level(asset, step, n, ceiling, reduce,
                                         context.part(static_cast<double>(n) / count,
                                                      static_cast<double>(n + 1) / count)));
    for (const std::string& warning : level.report.warnings) {
      report.warn(absl::StrCat("level ", n + 1, ": ", warning));
    }
    ceiling = level.ratio;
    for (Asset::Levels& levels : all) {
      NamedMesh& copy = level.meshes[levels.mesh];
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
