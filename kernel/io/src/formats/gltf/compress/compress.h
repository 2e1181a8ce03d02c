#pragma once

#include "formats/gltf/compress/grids.h"
#include "formats/gltf/compress/repack.h"
#include "formats/gltf/draft.h"

namespace arris::io::gltf {

/// Rewrites a finished draft as its options ask, and returns its new buffer.
absl::StatusOr<std::string> compress(Draft& draft);

/// What the stages of that work on.
struct Compaction {
  const Document& plain;
  Slot root;
  const Target& target;
  bool uses_draco;
  Repack repack;
  std::vector<std::optional<Grid>> position_grids;
  UvGrids uv_grids;
};

void compress_primitive(std::size_t mesh, std::size_t number, Compaction& job);
void compress_animation(std::size_t number, Compaction& job);

}  // namespace arris::io::gltf
