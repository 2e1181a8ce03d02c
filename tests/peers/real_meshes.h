#pragma once

#include <absl/strings/ascii.h>
#include <arris/io/files.h>
#include <arris/testing/matchers.h>

#include <set>

#include "io/formats/gltf/real_assets.h"
#include "support/paths.h"

namespace arris::testing {

/// For tests over the real assets, and those of CGAL and assimp.
class RealMeshes : public ::testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_MESHES();
    SKIP_UNLESS(std::filesystem::exists(CGAL_DATA) && std::filesystem::exists(assimp_models()),
                "libcgal-demo and assimp-testmodels");
  }

  /// Visits each file that reads and has faces.
  static void each_mesh(const std::function<void(const std::filesystem::path&, Mesh)>& visit) {
    const std::set<std::string> formats = {".obj", ".stl", ".ply", ".off", ".glb", ".gltf"};
    std::set<std::filesystem::path> files;
    for (const std::filesystem::path& folder :
         {std::filesystem::canonical(meshes_dir()).parent_path(), std::filesystem::path(CGAL_DATA),
          assimp_models()}) {
      std::ranges::copy_if(
          std::filesystem::recursive_directory_iterator(folder), std::inserter(files, files.end()),
          [&](const std::filesystem::path& file) {
            return formats.contains(absl::AsciiStrToLower(file.extension().string())) &&
                   file.parent_path().filename() != "invalid";
          });
    }
    EXPECT_GE(files.size(), 300);
    for (const std::filesystem::path& file : files) {
      if (absl::StatusOr<Mesh> mesh = read_mesh(file); mesh.ok() && mesh->face_count() > 0) {
        SCOPED_TRACE(file);
        visit(file, *std::move(mesh));
      }
    }
  }
};

}  // namespace arris::testing
