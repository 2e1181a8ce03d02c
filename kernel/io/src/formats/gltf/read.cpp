#include <algorithm>
#include <array>
#include <filesystem>
#include <span>

#include "files/companions.h"
#include "files/input_files.h"
#include "files/textures.h"
#include "formats/gltf/document.h"
#include "formats/gltf/glb.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/read_material.h"
#include "formats/gltf/read_mesh.h"
#include "formats/gltf/read_scene.h"
#include "formats/gltf/uri.h"
#include "text/words.h"

namespace arris::io {
namespace gltf {
namespace {

constexpr std::array<std::string_view, 3> kCompressions = {
    "KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"};

void check_version(const Field& root) {
  const Field version = root["asset"]["version"];
  if (!version) {
    version.refuse("is missing, so this is no glTF 2 file");
  }
  if (!version.text().starts_with("2.")) {
    version.refuse("is " + excerpt(version.text()) + "; only glTF 2 is supported");
  }
}

void refuse_compression(const Field& root) {
  const auto check = [](std::string_view name) {
    if (std::find(kCompressions.begin(), kCompressions.end(), name) != kCompressions.end()) {
      throw BadInput("the geometry is compressed with " + std::string(name) +
                     ", which is not supported; export it without compression");
    }
  };
  const auto check_extensions = [&](const Field& list) {
    for (const Field& item : list.items()) {
      for (const auto& [name, extension] : item["extensions"].members()) {
        check(name);
      }
    }
  };
  for (const Field& name : root["extensionsRequired"].items()) {
    check(name.text());
  }
  check_extensions(root["bufferViews"]);
  for (const Field& mesh : root["meshes"].items()) {
    check_extensions(mesh["primitives"]);
  }
}

std::filesystem::path buffer_path(const Field& uri, const Source& source) {
  const std::string quoted = "is " + excerpt(uri.text()) + ", ";
  const std::optional<std::string> name = local_path(uri);
  if (!name) {
    uri.refuse(quoted + "and such an address is never fetched");
  }
  const std::filesystem::path folder = folder_of(source.path);
  std::filesystem::path path = (folder / *name).lexically_normal();
  if (!source.options.allow_outside_files && !is_inside(path, folder)) {
    uri.refuse(quoted + "which is outside the asset's folder; --allow-outside-files permits that");
  }
  return path;
}

// Returns how many bytes came from other files.
std::size_t load_buffers(const Chunks& chunks, const Source& source, Document& document) {
  std::size_t loaded = 0;
  std::map<std::filesystem::path, std::string_view> files;
  for (const Field& buffer : document.root()["buffers"].items()) {
    const Field uri = buffer["uri"];
    std::string_view bytes;
    if (!uri) {
      if (!document.buffers.empty() || !chunks.binary) {
        buffer.refuse("has no uri, and no GLB chunk holds it");
      }
      bytes = document.contents.emplace_back(*chunks.binary).view();
    } else if (const std::optional<std::string> embedded = embedded_bytes(uri)) {
      bytes = document.contents.emplace_back(*embedded).view();
    } else {
      const auto [entry, is_new] = files.try_emplace(buffer_path(uri, source));
      if (is_new) {
        absl::StatusOr<FileBytes> file = FileBytes::read(entry->first);
        if (!file.ok()) {
          uri.refuse("is " + excerpt(uri.text()) + ": " + std::string(file.status().message()));
        }
        entry->second = document.contents.emplace_back(*std::move(file)).view();
        document.buffer_files.emplace(entry->first,
                                      folder_of(source.path) / source.path.filename());
        loaded += entry->second.size();
      }
      bytes = entry->second;
    }
    const std::size_t size = buffer["byteLength"].count();
    if (size > bytes.size()) {
      buffer["byteLength"].refuse("is " + std::to_string(size) + ", but the buffer has " +
                                  std::to_string(bytes.size()) + " bytes");
    }
    document.buffers.push_back(bytes.substr(0, size));
  }
  return loaded;
}

View read_view(const Field& view, const Document& document) {
  const std::string_view buffer = document.buffers[view["buffer"].index(document.buffers.size())];
  const std::size_t offset = view["byteOffset"].count_or(0);
  const std::size_t size = view["byteLength"].count();
  if (offset + size > buffer.size()) {
    view.refuse("runs past the end of its buffer");
  }
  const std::size_t stride = view["byteStride"].count_or(0);
  if (stride > 252) {
    view["byteStride"].refuse("must be at most 252");
  }
  return {buffer.substr(offset, size), stride};
}

Texture read_image(const Field& image, const Document& document, Budget& budget,
                   Companions& companions) {
  Texture texture;
  const auto hold = [&](std::string_view bytes) {
    budget.spend(bytes.size(), 1);
    const auto raw = std::as_bytes(std::span(bytes));
    texture.bytes.assign(raw.begin(), raw.end());
    texture.mime_type = mime_type_of(bytes);
  };
  const Field uri = image["uri"];
  if (const auto view = image["bufferView"].optional_index(document.views.size())) {
    hold(document.views[*view].bytes);
  } else if (!uri) {
    image.refuse("has neither a uri nor a buffer view");
  } else if (const std::optional<std::string> bytes = embedded_bytes(uri)) {
    hold(*bytes);
  } else if (const std::optional<std::string> name = local_path(uri)) {
    const Companions::Found found = companions.find(*name, companions.folder());
    companions.check_usable(found, "image", *name);
    texture.file = found.path;
    texture.off_limits = found.off_limits;
  } else {
    companions.warn("the image at " + excerpt(uri.text()) + " is not fetched");
  }
  texture.name = image["name"].text();
  if (texture.mime_type.empty()) {
    texture.mime_type = image["mimeType"].text();
  }
  return texture;
}

void keep_accessors_without_faces(const MeshLayout& layout, Document& document) {
  for (const PrimitiveLayout& primitive : layout.primitives) {
    if (primitive.has_faces) {
      continue;
    }
    for (const auto& [semantic, accessor] : layout.vertices[primitive.vertices]) {
      document.kept_accessors.push_back(accessor);
    }
    if (primitive.indices) {
      document.kept_accessors.push_back(*primitive.indices);
    }
  }
}

absl::StatusOr<Asset> read_document(const Source& source) {
  const Chunks chunks = split_chunks(source.bytes);
  const auto document = std::make_shared<Document>();
  document->json = parse_json(chunks.json);
  document->extension_chunks = chunks.others;
  const Field root = document->root();
  check_version(root);
  refuse_compression(root);

  const std::size_t input_size = source.bytes.size() + load_buffers(chunks, source, *document);
  Budget budget(input_size);
  for (const Field& view : root["bufferViews"].items()) {
    document->views.push_back(read_view(view, *document));
    budget.spend(document->views.back().bytes.size(), 1);
  }
  for (const Field& accessor : root["accessors"].items()) {
    document->accessors.emplace_back(accessor, document->views, input_size);
  }

  Asset asset{.gltf = document};
  Companions companions(source);
  for (const Field& image : root["images"].items()) {
    document->texture_of_image.push_back(asset.textures.size());
    asset.textures.push_back(read_image(image, *document, budget, companions));
  }
  const auto textures = read_textures(*document);
  for (const Field& material : root["materials"].items()) {
    asset.materials.push_back(read_material(material, textures));
  }
  const std::vector<Field> meshes = root["meshes"].items();
  for (const Field& mesh : meshes) {
    document->meshes.push_back(read_layout(mesh, *document, budget));
  }
  for (const Field& mesh : meshes) {
    ARRIS_TRY(source.context.checkpoint(static_cast<double>(asset.meshes.size()) /
                                        static_cast<double>(meshes.size())));
    const MeshLayout& layout = document->meshes[asset.meshes.size()];
    keep_accessors_without_faces(layout, *document);
    ARRIS_ASSIGN(Mesh faces, read_faces(mesh, layout, *document, budget, source));
    asset.meshes.push_back({std::string(mesh["name"].text()), std::move(faces)});
  }
  if (const std::size_t dropped = source.report.count("faces_dropped"); dropped > 0) {
    source.report.warn("dropped " + count_of(dropped, "face") +
                       " with fewer than three distinct points");
  }
  read_scene(*document, budget);
  for (const Placement& placement : document->placements) {
    asset.instances.push_back(placement.instance);
  }
  return asset;
}

}  // namespace
}  // namespace gltf

absl::StatusOr<Asset> read_gltf(const Source& source) { return gltf::read_document(source); }

}  // namespace arris::io
