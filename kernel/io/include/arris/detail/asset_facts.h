#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/io/asset.h>
#include <arris/status.h>

#include <string>
#include <vector>

namespace arris::detail {

/// @file
/// Not API: what a pipeline asks of an asset's glTF document.

/// What a material has besides its numbers.
struct MaterialNeeds {
  /// Positions in `Asset::textures`, each with a UV set that it is looked up by.
  std::vector<std::pair<std::size_t, std::uint32_t>> textures = {};
  /// The names of its glTF extensions that a `MaterialLook` does not hold.
  std::vector<std::string> extensions = {};
};

[[nodiscard]] ARRIS_API std::vector<MaterialNeeds> needs_of_materials(const Asset& asset);

/// A skinning matrix for each joint, within the space of a mesh.
using SkinPose = std::vector<Transform>;

/// For each mesh, up to `count` poses from all over the animations that move its joints.
ARRIS_API absl::StatusOr<std::vector<std::vector<SkinPose>>> sample_skin_poses(const Asset& asset,
                                                                               std::size_t count);

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
