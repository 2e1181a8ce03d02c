#pragma once

#include <arris/io/asset.h>

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "files/companions.h"
#include "formats/format.h"

namespace arris::io {

/// Adds the materials and textures of the libraries that a `mtllib` line names. A library that is
/// missing or faulty costs a warning, never the mesh.
class MtlReader {
 public:
  MtlReader(const Source& source, Asset& asset) : companions_(source), asset_(asset) {}

  void read(const std::string& names);

 private:
  void read_library(const Companions::Found& found, std::string_view name);
  void parse(std::string_view bytes, const std::filesystem::path& path, const std::string& prefix);

  Companions companions_;
  Asset& asset_;
  std::set<std::filesystem::path> seen_;
};

/// The text of a library of all the asset's materials, under these names. Places their textures.
absl::StatusOr<std::string> format_mtl(const Asset& asset, const std::vector<std::string>& names,
                                       const Target& target);

}  // namespace arris::io
