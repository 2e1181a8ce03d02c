#pragma once

#include <arris/io/asset.h>

#include <memory>
#include <span>

#include "formats/format.h"
#include "scene/material_set.h"

/// @file
/// What the rest of the library needs of glTF.

namespace arris::io {

namespace gltf {
struct Frame;
}

/// Reads JSON or GLB, whichever the bytes are.
absl::StatusOr<Asset> read_gltf(const Source& source);

absl::Status write_gltf(const Asset& asset, const Target& target);
absl::Status write_glb(const Asset& asset, const Target& target);

/// Adds what goes when an asset's meshes leave their glTF scene: skins, animations, cameras, lines.
void add_scene_losses(const Asset& asset, Losses& losses);
/// Adds those, and what else only glTF holds.
void add_document_losses(const Asset& asset, Losses& losses);

/// Whether a viewer would morph or pose some instance, even with no animation playing.
[[nodiscard]] bool has_poses(const Asset& asset);
/// Bakes that into the meshes, which are copied where their instances differ. The result is only
/// fit to draw or to take out of its scene. The instances must refer to meshes that are there.
/// With a frame, they are posed as in that, but no instance moves.
absl::Status strike_poses(Asset& asset, const gltf::Frame* frame = nullptr);

/// The asset's materials, with MTL statements for all that glTF says of them and MTL can.
MaterialSet materials_for_mtl(const Asset& asset, Losses& losses);

/// Records which of the document's items the asset's materials and textures are, so that a new one
/// that moves to where a removed one stood does not take its part.
void pin_origins(Asset& asset);

/// A document with the assets' glTF materials and nothing of their scenes, for an asset that lists
/// all their materials and textures in turn. Those get their origins in it. Null if no asset has a
/// document.
absl::StatusOr<std::shared_ptr<const detail::GltfDocument>> merge_materials(
    std::span<Asset> assets);

}  // namespace arris::io
