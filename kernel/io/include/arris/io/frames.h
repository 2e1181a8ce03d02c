#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/io/asset.h>
#include <arris/status.h>
#include <string>
#include <vector>

namespace arris {

/// @file
/// A glTF asset at one moment of an animation, or at one level of detail.

struct AnimationInfo {
  std::string name = {};
  double seconds = 0;
};

ARRIS_API absl::StatusOr<std::vector<AnimationInfo>> list_animations(const Asset& asset);

/// As `bake_instances`, with nodes, joints and morphs where an animation has them at that time.
ARRIS_API absl::StatusOr<Asset> bake_frame(Asset asset, std::size_t animation, double seconds);

/// How many levels of detail some mesh has below its finest, by `Asset::levels` or by `MSFT_lod`.
ARRIS_API absl::StatusOr<std::size_t> count_levels(const Asset& asset);

/// Puts a level in the place of each mesh that has some, or its coarsest if it has fewer. 0 is the
/// finest.
ARRIS_API absl::Status switch_to_level(Asset& asset, std::size_t level);

}  // namespace arris

#include <arris/detail/restore_macros.h>
