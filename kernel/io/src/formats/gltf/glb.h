#pragma once

#include <arris/context.h>
#include <arris/status.h>

#include <optional>
#include <span>
#include <string_view>

#include "files/output_files.h"

namespace arris::io::gltf {

struct Chunks {
  std::string_view json = {};
  std::optional<std::string_view> binary = {};
  /// The chunks of extensions, with their headers.
  std::string_view others = {};
};

/// Takes a GLB file apart. Any other file is all JSON.
Chunks split_chunks(std::string_view file);

/// Writes a GLB whose binary chunk is the pieces in turn, a multiple of 4 bytes in all.
absl::Status write_chunks(std::string_view json, std::span<const std::string_view> binary,
                          std::string_view others, OutputFile& file);

}  // namespace arris::io::gltf
