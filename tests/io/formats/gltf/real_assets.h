#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <string_view>
#include <vector>

#include "support/paths.h"

namespace arris::testing {

inline std::filesystem::path assimp_models() { return "/usr/share/assimp/models"; }

/// The glTF 2 files of the real assets and of Debian's assimp-testmodels, where those
/// are present, less the ones that are broken on purpose.
inline std::vector<std::filesystem::path> real_gltf_files() {
  constexpr std::array<std::string_view, 9> kLeftOut = {
      "draco",      "IncorrectVertexArrays", "IndexOutOfRange",
      "MissingBin", "RecursiveNodes",        "wrongTypes",
      "issue_3269", "SchemaFailures",        "BoxWithInfinites-glTF-Binary"};
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& folder : {meshes_dir(), assimp_models() / "glTF2"}) {
    std::error_code absent;
    for (const std::filesystem::path& file :
         std::filesystem::recursive_directory_iterator(folder, absent)) {
      if ((file.extension() == ".gltf" || file.extension() == ".glb") &&
          std::ranges::count(kLeftOut, file.parent_path().filename().string()) == 0 &&
          file.filename() != "NoScene.gltf") {
        files.push_back(file);
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace arris::testing
