#pragma once

#include <arris/io/asset.h>

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "formats/format.h"
#include "formats/gltf/document.h"
#include "formats/gltf/pairing.h"
#include "formats/gltf/storage.h"

/// @file
/// The stages of writing, in their order. Each patches the draft where the asset differs from the
/// document that it came with.

namespace arris::io::gltf {

struct Draft {
  const Asset& asset;
  /// An empty one for an asset of another format.
  const Document& document;
  const Target& target;
  bool is_glb;
  /// Starts as a copy of the document's JSON.
  Slot root;
  Storage storage;
  Pairing pairing;
  /// Whether what has been removed can leave its list. Otherwise a stub keeps its number.
  bool closes_gaps;
};

/// Writes materials, textures and images. Returns how many UV sets each of the file's materials
/// needs.
absl::StatusOr<std::vector<std::size_t>> write_materials(Draft& draft);

struct WrittenMesh {
  /// Its number in the file; nothing for an empty one that is left out.
  std::optional<std::size_t> number = {};
  /// What was subtracted from its positions, for its nodes to add.
  Vec3 origin = {};
};

/// Writes the primitives of one of the file's meshes, laid out like those of mesh number `layout`.
void write_primitives(const Mesh& mesh, std::size_t layout, const WrittenMesh& written,
                      std::span<const std::size_t> uv_sets, Draft& draft);

/// For each of the asset's meshes, whether it could move to a child of its nodes and look the same.
std::vector<bool> find_shiftable_meshes(const Draft& draft);
/// Moves the nodes to where their instances are, and adds nodes for other instances and line sets.
absl::Status write_scene(std::span<const WrittenMesh> meshes, std::span<const WrittenMesh> lines,
                         Draft& draft);

/// Gives each node whose mesh has levels of detail a node for each.
void write_levels(std::span<const WrittenMesh> meshes, Draft& draft);

/// Takes what has been removed out of the lists, and renumbers the rest.
void close_gaps(Draft& draft);

}  // namespace arris::io::gltf
