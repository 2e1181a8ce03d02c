// FBX, COLLADA and 3MF: assimp turns them into a GLB in memory, and the glTF reader does the rest.

#include "formats/assimp/assimp_import.h"

#ifdef ARRIS_WITH_ASSIMP

#include <arris/detail/paths.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/DefaultIOSystem.h>
#include <algorithm>
#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "files/input_files.h"
#include "formats/gltf/gltf.h"
#include "text/words.h"

namespace arris::io {
namespace {

// assimp tries its other formats on a file that is not what it claims, and some open more files.
class NoFiles final : public Assimp::DefaultIOSystem {
 public:
  bool Exists(const char* /*path*/) const override { return false; }
  Assimp::IOStream* Open(const char* /*path*/, const char* /*mode*/) override { return nullptr; }
};

absl::Status assimp_error(std::string message) {
  std::replace_if(message.begin(), message.end(), [](unsigned char c) { return c < ' '; }, ' ');
  return absl::InvalidArgumentError("assimp cannot read it: " + message.substr(0, 300));
}

void drop_third_uv_coordinates(aiScene& scene, Report& report) {
  for (aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    for (unsigned set = 0; mesh->HasTextureCoords(set); ++set) {
      mesh->mNumUVComponents[set] = 2;
      if (std::ranges::any_of(std::span(mesh->mTextureCoords[set], mesh->mNumVertices),
                              [](const aiVector3D& uvw) { return uvw.z != 0; })) {
        report.warn("the third part of texture coordinates is left out");
      }
    }
  }
}

}  // namespace

absl::StatusOr<Asset> read_with_assimp(const Source& source) {
  Assimp::Importer importer;
  importer.SetIOHandler(new NoFiles);  // The importer owns it.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const std::string format = lower_case(detail::as_text(source.path.extension()).substr(1));
  if (importer.ReadFileFromMemory(
          source.bytes.data(), source.bytes.size(),
          aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType,
          format.c_str()) == nullptr) {
    return assimp_error(importer.GetErrorString());
  }
  ARRIS_TRY(source.context.checkpoint(0));
  const std::unique_ptr<aiScene> scene(importer.GetOrphanedScene());
  // assimp passes over geometry that it cannot make sense of.
  if (!scene->HasMeshes()) {
    return assimp_error("it finds no geometry");
  }
  drop_third_uv_coordinates(*scene, source.report);
  Assimp::Exporter exporter;
  const aiExportDataBlob* blob = exporter.ExportToBlob(scene.get(), "glb2");
  if (blob == nullptr && scene->HasAnimations()) {
    const unsigned animations = std::exchange(scene->mNumAnimations, 0);
    blob = exporter.ExportToBlob(scene.get(), "glb2");
    scene->mNumAnimations = animations;
    source.report.warn("assimp cannot convert the animations, so they are left out");
  }
  if (blob == nullptr) {
    return assimp_error(std::string("its scene does not convert. ") + exporter.GetErrorString());
  }
  const FileBytes glb({static_cast<const char*>(blob->data), blob->size});
  return read_gltf(
      {glb.view(), source.path, source.options, source.report, source.context, source.sought});
}

}  // namespace arris::io

#else

absl::StatusOr<arris::Asset> arris::io::read_with_assimp(const Source& /*source*/) {
  return absl::UnimplementedError(
      "this build does not read FBX, COLLADA or 3MF; install libassimp-dev and configure it with "
      "-DARRIS_WITH_ASSIMP=ON");
}

#endif
