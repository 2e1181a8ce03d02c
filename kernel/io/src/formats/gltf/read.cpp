#include <arris/detail/mesh_warnings.h>

#include <filesystem>
#include <span>

#include "files/companions.h"
#include "files/input_files.h"
#include "files/textures.h"
#include "formats/file_values.h"
#include "formats/gltf/decompress.h"
#include "formats/gltf/document.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/glb.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/read_material.h"
#include "formats/gltf/read_mesh.h"
#include "formats/gltf/read_scene.h"
#include "formats/gltf/uri.h"
#include "platform/file_system.h"
#include "text/words.h"

namespace arris::io {
namespace gltf {
namespace {

void check_version(const Field& root) {
  const Field version = root["asset"]["version"];
  if (!version) {
    version.refuse("is missing, so this is no glTF 2 file");
  }
  if (!version.text().starts_with("2.")) {
    version.refuse("is " + excerpt(version.text()) + "; only glTF 2 is supported");
  }
}

std::filesystem::path buffer_path(const Field& uri, const Source& source) {
  const std::string quoted = "is " + excerpt(uri.text()) + ", ";
  const std::optional<std::string> name = local_path(uri);
  if (!name) {
    uri.refuse(quoted + "and such an address is never fetched");
  }
  const std::filesystem::path folder = folder_of(source.path);
  std::filesystem::path path = tidied(folder / detail::as_path(*name));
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
    if (is_placeholder(buffer, document.root())) {
      document.buffers.emplace_back();
      continue;
    }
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
        source.sought.push_back(entry->first);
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

void find_extension_files(Document& document, Companions& companions) {
  const std::shared_ptr<Json> unused = parse_json("{}");
  for_each_extension_uri(
      document.root(), Slot(*unused), [&](const Field& uri, const Slot& /*same*/) {
        if (const std::optional<std::string> name = local_path(uri)) {
          const Companions::Found found = companions.find(*name, companions.folder());
          companions.check_usable(found, "file", *name);
          if (found.exists) {
            document.extension_files.emplace(
                uri.text(), Texture{.file = found.path, .off_limits = found.off_limits});
          }
        }
      });
}

absl::Status read_meshes(const Document& document, Budget& budget, const Source& source,
                         Asset& asset) {
  detail::MeshWarnings warnings(asset);
  for (const MeshLayout& layout : document.meshes) {
    const std::size_t number = asset.meshes.size();
    ARRIS_TRY(source.context.checkpoint(static_cast<double>(number) /
                                        static_cast<double>(document.meshes.size())));
    const Field field = document.root()["meshes"].at(number);
    Report own;
    Mesh mesh;
    if (layout.is_cloud()) {
      mesh = read_points(field, layout, document, budget);
    } else {
      ARRIS_ASSIGN(mesh, read_faces(field, layout, document, budget,
                                    {source.bytes, source.path, source.options, own, source.context,
                                     source.sought}));
    }
    if (const std::size_t dropped = own.count("faces_dropped"); dropped > 0) {
      own.warn("dropped " + count_of(dropped, "face") + " with fewer than three distinct points");
    }
    mend_values(mesh, own);
    asset.meshes.push_back(
        {std::string(field["name"].text()), std::move(mesh), {document.serial, number}});
    warnings.take_from(own, number);
    source.report.merge(own);
  }
  warnings.add_to(source.report);
  return absl::OkStatus();
}

absl::StatusOr<Asset> read_contents(const Chunks& chunks, const std::shared_ptr<Document>& document,
                                    const Slot& json, const Source& source) {
  std::size_t input_size = source.bytes.size() + load_buffers(chunks, source, *document);
  Budget budget(input_size);
  input_size += read_views(*document, json, input_size, budget);
  const Field root = document->root();
  read_layouts(*document, input_size, budget);
  find_uv_decoders(*document);

  Asset asset{.gltf = document};
  Companions companions(source);
  for (const Field& image : root["images"].items()) {
    const std::size_t number = document->image_homes.emplace_back(asset.textures.size());
    asset.textures.push_back(read_image(image, *document, budget, companions));
    asset.textures.back().origin = {document->serial, number};
  }
  find_extension_files(*document, companions);
  const std::vector<TextureUse> textures = read_textures(root, document->image_homes);
  for (const Field& material : root["materials"].items()) {
    const std::size_t number = document->material_homes.emplace_back(asset.materials.size());
    asset.materials.push_back(read_material(material, textures, document->decoders_of(number)));
    asset.materials.back().origin = {document->serial, number};
  }
  ARRIS_TRY(read_meshes(*document, budget, source, asset));
  read_scene(*document, budget, source);
  for (const Placement& placement : document->placements) {
    asset.instances.push_back(placement.instance);
  }
  return asset;
}

// An extension that holds the geometry leaves accessors with nothing in them.
void check_has_data(const Document& document) {
  const auto check = [&](std::size_t number) {
    if (!document.accessors[number].dense && !document.accessors[number].sparse) {
      document.root()["accessors"].at(number).refuse("holds no data");
    }
  };
  for (const MeshLayout& mesh : document.meshes) {
    for (const PrimitiveLayout& primitive : mesh.primitives) {
      for (const auto& [semantic, accessor] : mesh.vertices[primitive.vertices]) {
        if (!semantic.target) {
          check(accessor);
        }
      }
      if (primitive.indices) {
        check(*primitive.indices);
      }
    }
  }
}

absl::StatusOr<Asset> read_document(const Source& source) {
  const Chunks chunks = split_chunks(source.bytes);
  const auto document = std::make_shared<Document>();
  const std::shared_ptr<Json> json = parse_json(chunks.json);
  document->json = json;
  document->extension_chunks = chunks.others;
  document->keeps_bind_pose = source.options.bind_pose;
  check_version(document->root());
  refuse_unreadable_extensions(document->root());
  const std::optional<std::string> unknown = find_unknown_requirement(document->root());
  if (!unknown) {
    return read_contents(chunks, document, Slot(*json), source);
  }
  const std::string need = "the file requires the unknown extension " + excerpt(*unknown);
  try {
    ARRIS_ASSIGN(Asset asset, read_contents(chunks, document, Slot(*json), source));
    check_has_data(*document);
    source.report.warn(need + "; its geometry is read as if it did not, so look at the result");
    return asset;
  } catch (const BadInput& fault) {
    throw BadInput(need + ", without which " + fault.what());
  }
}

}  // namespace
}  // namespace gltf

absl::StatusOr<Asset> read_gltf(const Source& source) { return gltf::read_document(source); }

}  // namespace arris::io
