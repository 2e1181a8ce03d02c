#pragma once

#include <arris/io/asset.h>
#include <arris/mesh_setting.h>
#include <arris/operators/simplify.h>
#include <functional>
#include "scene_space.h"

namespace arris::detail {

/// @file
/// `simplify` over a whole scene, and `lods`.

/// How many poses a skinned mesh is told of.
inline constexpr std::size_t kSkinPoses = 24;

struct SimplifyStep : SimplifyOptions {
  const MeshSetting* setting = nullptr;
};

struct LodsStep : SimplifyOptions {
  enum class As : std::uint8_t { extension, nodes };
  std::vector<double> ratios = {0.5, 0.25, 0.1};
  As as = As::extension;
};

/// Simplifies some of the meshes of an asset that is in its scene's space, by one threshold.
absl::StatusOr<Report> simplify_in_scene(Asset& asset, const SceneSpace& scene,
                                         std::span<const std::size_t> meshes,
                                         const SimplifyOptions& options, const Context& context);

/// Simplifies the meshes that stand in the scene, and leaves them in their own spaces.
using Reduce = std::function<absl::StatusOr<Report>(const SimplifyOptions&, const Context&)>;

/// Adds a level for each ratio to each mesh with faces that stands in the scene. On failure, it
/// changes nothing.
absl::StatusOr<Report> add_levels(Asset& asset, const LodsStep& step, const Reduce& reduce,
                                  const Context& context);

}  // namespace arris::detail
