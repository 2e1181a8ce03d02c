#include <algorithm>
#include <set>
#include <string>

#include "formats/gltf/document.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/pairing.h"
#include "formats/gltf/read_material.h"

namespace arris::io {
namespace gltf {
namespace {

using Names = std::set<std::string, std::less<>>;

// Appends one document's materials, and what they refer to, to another's.
class MaterialCopier {
 public:
  MaterialCopier(const Field& source, const Slot& root)
      : source_(source),
        root_(root),
        first_texture_(root["textures"].size()),
        first_image_(root["images"].size()),
        first_sampler_(root["samplers"].size()),
        first_material_(root["materials"].size()) {}

  void copy() {
    for (const Field& sampler : source_["samplers"].items()) {
      append("samplers", sampler);
    }
    for (const Field& image : source_["images"].items()) {
      append("images", image)["bufferView"].erase();
    }
    for (const Field& texture : source_["textures"].items()) {
      const Slot out = append("textures", texture);
      shift(out["sampler"], first_sampler_);
      shift(out["source"], first_image_);
      for (const auto& [name, extension] : texture["extensions"].members()) {
        shift(out["extensions"][name]["source"], first_image_);
      }
    }
    for (const Field& material : source_["materials"].items()) {
      const Slot out = append("materials", material);
      for (const Slot& reference : texture_references(out, source_["textures"].size())) {
        shift(reference["index"], first_texture_);
      }
      const Slot levels = out["extensions"]["MSFT_lod"]["ids"];
      for (std::size_t n = 0; n < levels.size(); ++n) {
        shift(levels.at(n), first_material_);
      }
    }
  }

  // Adds the extensions that the copies use, and those of them that the source requires.
  void list_extensions(Names& used, Names& required) const {
    used.insert(used_.begin(), used_.end());
    for (const Field& name : source_["extensionsRequired"].items()) {
      if (used_.contains(name.text())) {
        required.emplace(name.text());
      }
    }
  }

 private:
  static void shift(const Slot& number, std::size_t by) {
    if (const Field old = number.field()) {
      number.set_count(old.count() + by);
    }
  }

  Slot append(std::string_view list, const Field& item) {
    Slot out = root_[list].next();
    out.set_copy(item);
    sort_out_extensions(item, out);
    return out;
  }

  // An extension with lists of its own at the root refers to those, which stay behind.
  void sort_out_extensions(const Field& object, const Slot& out) {
    for (const auto& [name, member] : object.members()) {
      if (name == "extensions") {
        for (const auto& [extension, contents] : member.members()) {
          if (source_["extensions"][extension]) {
            erase_extension(out, extension);
          } else {
            used_.emplace(extension);
            sort_out_extensions(contents, out[name][extension]);
          }
        }
      } else if (name != "extras" && member.is_object()) {
        sort_out_extensions(member, out[name]);
      }
    }
  }

  const Field& source_;
  const Slot& root_;
  std::size_t first_texture_;
  std::size_t first_image_;
  std::size_t first_sampler_;
  std::size_t first_material_;
  Names used_;
};

// Gives the items whose numbers are below `count` their places in the merged document.
template <class Item>
void adopt(std::vector<Item>& items, const Pairs& pairs, std::size_t count,
           std::size_t first_position, std::uint64_t serial, std::vector<std::size_t>& homes) {
  const std::size_t first_number = homes.size();
  homes.resize(first_number + count, kNone);
  for (std::size_t position = 0; position < items.size(); ++position) {
    items[position].origin = {};
    if (const std::size_t number = pairs.number_of[position]; number < count) {
      items[position].origin = {serial, first_number + number};
      homes[first_number + number] = first_position + position;
    }
  }
}

absl::StatusOr<std::shared_ptr<const Document>> merge(std::span<Asset> assets) {
  const auto first = std::ranges::find_if(assets, [](const Asset& each) { return !!each.gltf; });
  if (first == assets.end()) {
    return nullptr;
  }
  auto merged = std::make_shared<Document>();
  const std::shared_ptr<Json> json = parse_json(kEmptyFile);
  merged->json = json;
  merged->was_compressed = first->gltf->was_compressed;
  const Slot root(*json);
  root["asset"].set_copy(first->gltf->root()["asset"]);
  root["asset"]["extensions"].erase();
  Names used;
  Names required;
  std::string copyright;
  std::size_t materials = 0;
  std::size_t textures = 0;
  const Document none;
  for (Asset& asset : assets) {
    const Pairing pairing(asset, asset.gltf ? *asset.gltf : none);
    if (asset.gltf) {
      const Field source = asset.gltf->root();
      MaterialCopier copier(source, root);
      copier.copy();
      copier.list_extensions(used, required);
      for (const auto& [material, decoders] : asset.gltf->uv_decoders) {
        merged->uv_decoders.emplace(merged->material_homes.size() + material, decoders);
      }
      if (const std::string_view notice = source["asset"]["copyright"].text();
          copyright.find(notice) == std::string::npos) {
        copyright.append(copyright.empty() ? "" : "; ").append(notice);
      }
    }
    // New materials get a place too, so that the file lists them in the asset's order.
    const std::size_t count =
        asset.materials.size() + std::ranges::count(pairing.materials.position_of, kNone);
    adopt(asset.materials, pairing.materials, count, materials, merged->serial,
          merged->material_homes);
    adopt(asset.textures, pairing.images, pairing.images.position_of.size(), textures,
          merged->serial, merged->image_homes);
    materials += asset.materials.size();
    textures += asset.textures.size();
    while (root["materials"].size() < merged->material_homes.size()) {
      root["materials"].next().set_copy({});
    }
  }
  root["asset"]["copyright"].set_name(copyright);
  for (const std::string& name : used) {
    root["extensionsUsed"].next().set_text(name);
  }
  for (const std::string& name : required) {
    root["extensionsRequired"].next().set_text(name);
  }
  return merged;
}

}  // namespace
}  // namespace gltf

absl::StatusOr<std::shared_ptr<const detail::GltfDocument>> merge_materials(
    std::span<Asset> assets) {
  try {
    return gltf::merge(assets);
  } catch (const BadInput& fault) {
    return absl::InvalidArgumentError(fault.what());
  }
}

}  // namespace arris::io
