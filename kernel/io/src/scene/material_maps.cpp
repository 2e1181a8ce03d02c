#include "scene/material_maps.h"

#include <arris/detail/asset_facts.h>
#include <arris/io/materials.h>
#include <arris/material_look.h>

#include <algorithm>

#include "formats/gltf/gltf.h"
#include "scene/flatten_parts.h"
#include "text/words.h"

namespace arris {
namespace {

std::vector<std::string_view> keywords_for(io::MapSlot slot) {
  const std::array<std::vector<std::string_view>, MaterialLook::kSlots.size()> all = {
      {{"map_Kd", "map_d"},
       {"map_Pr", "map_Pm", "map_Ns", "map_refl"},
       {"map_Ke"},
       {"map_Bump", "bump", "norm"},
       {"map_ao"},
       {"disp"}}};
  return all.at(static_cast<std::size_t>(slot));
}

/// Returns each item's new position, or -1.
template <class Item>
std::vector<std::int32_t> remove_marked(std::vector<Item>& items, const std::vector<bool>& marks) {
  std::vector<std::int32_t> positions;
  for (Item& item : std::exchange(items, {})) {
    const bool goes = positions.size() < marks.size() && marks[positions.size()];
    positions.push_back(goes ? -1 : static_cast<std::int32_t>(items.size()));
    if (!goes) {
      items.push_back(std::move(item));
    }
  }
  return positions;
}

}  // namespace

std::optional<std::size_t> Material::* io::field_for(MapSlot slot) {
  switch (slot) {
    case MapSlot::color:
      return &Material::base_color_texture;
    case MapSlot::emissive:
      return &Material::emissive_texture;
    case MapSlot::normal:
      return &Material::normal_texture;
    default:
      return nullptr;
  }
}

std::vector<Material::Map> io::maps_in_force(const Material& material) {
  std::vector<Material::Map> maps = material.maps;
  std::erase_if(maps, [&](const Material::Map& map) {
    return field_for(map.slot) != nullptr && material.*field_for(map.slot) != map.texture;
  });
  return maps;
}

void set_map(Material& material, const Material::Map& map) {
  for (const std::string_view keyword : keywords_for(map.slot)) {
    std::erase_if(material.mtl_statements,
                  [&](const MtlStatement& each) { return io::same_word(each.keyword, keyword); });
  }
  std::erase_if(material.maps, [&](const Material::Map& old) { return old.slot == map.slot; });
  material.maps.push_back(map);
  if (const auto field = io::field_for(map.slot)) {
    material.*field = map.texture;
  }
}

void remove_materials(Asset& asset, const std::vector<bool>& materials,
                      std::vector<bool> textures) {
  io::pin_origins(asset);
  const std::vector<std::int32_t> numbers = remove_marked(asset.materials, materials);
  for (NamedMesh& named : asset.meshes) {
    if (const auto labels = named.mesh.find_attribute(attributes::kMaterial)) {
      for (std::int32_t& label : named.mesh.raw_values(labels)) {
        label = static_cast<std::size_t>(label) < numbers.size() ? numbers[label] : -1;
      }
    }
  }
  for (const detail::MaterialNeeds& needs : detail::needs_of_materials(asset)) {
    for (const auto& [texture, set] : needs.textures) {
      if (texture < textures.size()) {
        textures[texture] = false;
      }
    }
  }
  const std::vector<std::int32_t> positions = remove_marked(asset.textures, textures);
  for (Material& material : asset.materials) {
    material.maps = io::maps_in_force(material);
    io::renumber_textures(material, [&](std::size_t old) {
      return old < positions.size() ? static_cast<std::size_t>(positions[old]) : old;
    });
  }
}

}  // namespace arris
