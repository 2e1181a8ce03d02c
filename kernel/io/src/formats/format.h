#pragma once

#include <arris/io/files.h>

#include <filesystem>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

/// @file
/// What a format's reader and writer are given. Their errors and warnings leave out the file's
/// name, which the caller puts in front. The caller also turns `BadInput` and `std::bad_alloc` into
/// errors.

namespace arris::io {

class Losses;
class OutputFiles;

/// Leaves a parser's inner loops, which are too hot to hand back a status for every number.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Source {
  /// The whole file, never empty, with `FileBytes::kPadding` zero bytes after it.
  std::string_view bytes;
  /// As the user gave it. Files that go with this one are sought beside it.
  const std::filesystem::path& path;
  const ReadOptions& options;
  /// For warnings, and the count "faces_dropped".
  Report& report;
  const Context& context;
  /// Takes each other file that is read or sought.
  std::vector<std::filesystem::path>& sought;
};

struct Target {
  const std::filesystem::path& path;
  const WriteOptions& options;
  /// Takes the file at `path` and all that go with it. The caller commits them.
  OutputFiles& files;
  /// Takes what the format cannot hold. The caller makes one warning of it.
  Losses& losses;
  Report& report;
  const Context& context;
  /// See `Asset::sources`.
  std::span<const std::filesystem::path> sources;
};

using Reader = absl::StatusOr<Asset> (*)(const Source& source);
/// The writer of a format with a node tree.
using SceneWriter = absl::Status (*)(const Asset& asset, const Target& target);
/// The writer of a format that holds one mesh. Of `asset`, it uses only the materials, textures
/// and names that the mesh refers to.
using MeshWriter = absl::Status (*)(const Mesh& mesh, const Asset& asset, const Target& target);

}  // namespace arris::io
