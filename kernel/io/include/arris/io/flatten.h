#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/io/asset.h>
#include <arris/report.h>
#include <arris/status.h>

#include <vector>

/// @file
/// Taking an asset's meshes out of their scene. Each result keeps its materials and textures, but
/// no glTF node, skin, morph target, animation, camera, line or point primitive: one warning in
/// `report` lists those that were there. Pass assets with `std::move` to save a copy. No handle
/// survives.

namespace arris {

/// One mesh for each instance, moved to where it stands and rewound if mirrored; no instances are
/// left. Meshes are morphed and posed as a viewer shows them with no animation playing. A mesh that
/// no instance uses is left out.
ARRIS_API absl::StatusOr<Asset> bake_instances(Asset asset, Report* report = nullptr,
                                               const Context& context = {});

/// Bakes the instances and joins them, unwelded, into exactly one mesh. If there were several,
/// their names become its objects. A part that lacks what another has gets flat normals, tangents
/// along its surface, white, and for anything else the attribute's initial value.
ARRIS_API absl::StatusOr<Asset> flatten(Asset asset, Report* report = nullptr,
                                        const Context& context = {});

/// The meshes and instances of all the assets in turn, with materials, textures, groups and objects
/// renumbered. A single asset is returned whole.
ARRIS_API absl::StatusOr<Asset> combine(std::vector<Asset> assets, Report* report = nullptr);

}  // namespace arris

#include <arris/detail/restore_macros.h>
