#pragma once

#include <arris/io/asset.h>

#include <memory>
#include <span>

#include "formats/format.h"

/// @file
/// What the rest of the library needs of glTF.

namespace arris::io {

/// Reads JSON or GLB, whichever the bytes are.
absl::StatusOr<Asset> read_gltf(const Source& source);

absl::Status write_gltf(const Asset& asset, const Target& target);
absl::Status write_glb(const Asset& asset, const Target& target);

/// Adds what goes when an asset's meshes leave their glTF scene: skins, animations, cameras, lines.
void add_scene_losses(const Asset& asset, Losses& losses);
/// Adds those, and the parts of glTF materials that `Material` has no field for.
void add_document_losses(const Asset& asset, Losses& losses);

/// A document with the assets' glTF materials and nothing of their scenes, for an asset that lists
/// all their materials and textures in turn. Null if none has a document.
absl::StatusOr<std::shared_ptr<const detail::GltfDocument>> merge_materials(
    std::span<const Asset> assets);

}  // namespace arris::io
