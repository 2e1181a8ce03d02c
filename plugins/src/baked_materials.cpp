#include "baked_materials.h"

#include <absl/strings/str_cat.h>
#include <arris/detail/asset_facts.h>
#include <arris/io/files.h>
#include <arris/io/materials.h>
#include <arris/material_look.h>
#include <arris/parallel.h>

#include <algorithm>
#include <map>

namespace arris::detail {
namespace {

constexpr Vec4f kWhite = {1, 1, 1, 1};

/// "baked", or the first of "baked2" and so on that starts no texture's name.
std::string free_name(const Asset& asset) {
  std::string name = "baked";
  const auto has_it = [&](const Texture& texture) { return texture.name.starts_with(name + '_'); };
  for (int n = 2; std::ranges::any_of(asset.textures, has_it); ++n) {
    name = absl::StrCat("baked", n);
  }
  return name;
}

Material merged_material(const MaterialLook& look, const std::string& name,
                         MaterialLook::Alpha alpha) {
  constexpr std::array kEndings = {"", "_mask", "_blend"};
  return {.name = name + kEndings.at(static_cast<std::size_t>(alpha)),
          .emissive = look.emissive,
          .metallic = look.metallic,
          .roughness = look.roughness,
          .double_sided = look.double_sided,
          .unlit = look.unlit};
}

/// A colour map has them in it, and a viewer would multiply by them again.
void whiten(Mesh& mesh, FaceIndex face) {
  if (const auto colors = mesh.find_attribute(attributes::kColor)) {
    std::ranges::for_each(mesh.raw().corners(face),
                          [&](CornerIndex corner) { mesh.raw_values(colors)[corner] = kWhite; });
  }
  if (const auto colors = mesh.find_attribute(attributes::kFaceColor)) {
    mesh.raw_values(colors)[face] = kWhite;
  }
}

template <class On, class Elements>
void remove_if_white(Mesh& mesh, const AttributeKey<On, Vec4f>& key, Elements elements) {
  const auto colors = std::as_const(mesh).raw_values(key);
  if (!colors.empty() &&
      std::ranges::all_of(elements, [&](auto each) { return colors[each] == kWhite; })) {
    mesh.attributes<On>().remove(key.name);
  }
}

}  // namespace

BakedMaterials::BakedMaterials(Asset& asset, std::vector<std::size_t> meshes)
    : asset_(asset),
      meshes_(std::move(meshes)),
      uses_(count_uses()),
      had_user_(asset.textures.size()) {
  for (const MaterialNeeds& needs : needs_of_materials(asset)) {
    for (const auto& [texture, set] : needs.textures) {
      had_user_.at(texture) = true;
    }
  }
}

std::vector<std::size_t> BakedMaterials::count_uses() const {
  std::vector<std::size_t> uses(asset_.materials.size());
  for (const NamedMesh& named : asset_.meshes) {
    const auto labels = named.mesh.raw_values(attributes::kMaterial);
    for (const FaceIndex face : named.mesh.raw().faces()) {
      if (!labels.empty() && static_cast<std::size_t>(labels[face]) < uses.size()) {
        ++uses[labels[face]];
      }
    }
  }
  return uses;
}

absl::StatusOr<std::vector<Material::Map>> BakedMaterials::add_textures(const MaterialLook& look,
                                                                        const Context& context) {
  constexpr std::array kNames = {"color",  "metallic_roughness", "emissive",
                                 "normal", "occlusion",          "height"};
  std::array<absl::StatusOr<Texture>, kNames.size()> textures;
  parallel_for(
      context, textures.size(),
      [&](std::size_t n, std::size_t /*end*/) {
        if (const auto& image = look.maps[n].image) {
          textures[n] = MaterialLook::kSlots[n] == MaterialLook::Slot::height
                            ? encode_height_png(*image)
                            : encode_png(*image);
        }
      },
      1);
  name_ = free_name(asset_);
  std::vector<Material::Map> maps;
  for (std::size_t n = 0; n < textures.size(); ++n) {
    if (const MaterialLook::Map& map = look.maps[n]; map.image) {
      ARRIS_TRY(textures[n]);
      maps.push_back({.slot = MaterialLook::kSlots[n],
                      .texture = asset_.textures.size(),
                      .uv_set = map.uv_set,
                      .range = map.strength});
      asset_.textures.emplace_back(*std::move(textures[n])).name = name_ + '_' + kNames[n];
    }
  }
  return maps;
}

absl::Status BakedMaterials::add(const BakedAtlas& atlas, const Context& context) {
  ARRIS_ASSIGN(const std::vector<Material::Map> maps, add_textures(atlas.look, context));
  const bool merges = atlas.look.map(MaterialLook::Slot::color).image != nullptr;
  const auto label_of = [&](const BakedAtlas::Owner& owner) -> std::int32_t& {
    Mesh& mesh = asset_.meshes[meshes_[owner.mesh]].mesh;
    return mesh.raw_values(mesh.add_attribute(attributes::kMaterial))[owner.face];
  };
  // By the kind of alpha if it merges, and otherwise by the old material.
  std::map<std::size_t, std::vector<BakedAtlas::Owner>> groups;
  for (const BakedAtlas::Owner& owner : atlas.faces) {
    groups[merges ? static_cast<std::size_t>(owner.alpha)
                  : std::min<std::size_t>(label_of(owner), uses_.size())]
        .push_back(owner);
  }
  for (const auto& [old, owners] : groups) {
    const bool stays = !merges && old < uses_.size() && uses_[old] == owners.size();
    if (merges || old == uses_.size()) {
      asset_.materials.push_back(merged_material(atlas.look, name_, owners[0].alpha));
    } else if (!stays) {
      asset_.materials.push_back(Material(asset_.materials[old]));
      asset_.materials.back().name += '_' + name_;
    }
    const std::size_t position = stays ? old : asset_.materials.size() - 1;
    for (Material::Map map : maps) {
      map.alpha = map.slot == MaterialLook::Slot::color ? owners[0].alpha : map.alpha;
      set_map(asset_.materials[position], map);
    }
    for (const BakedAtlas::Owner& owner : owners) {
      label_of(owner) = static_cast<std::int32_t>(position);
      if (merges) {
        whiten(asset_.meshes[meshes_[owner.mesh]].mesh, owner.face);
      }
    }
  }
  has_merged_ = merges;
  return absl::OkStatus();
}

void BakedMaterials::remove_replaced(bool keeps_numbers) {
  const std::vector<std::size_t> uses = count_uses();
  std::vector<bool> is_replaced(uses_.size());
  for (std::size_t n = uses_.size(); n-- > 0;) {
    if (keeps_numbers && uses[n] > 0) {
      break;
    }
    is_replaced[n] = uses_[n] > 0 && uses[n] == 0;
  }
  remove_materials(asset_, is_replaced, had_user_);
  for (const std::size_t position : has_merged_ ? std::span(meshes_) : std::span<std::size_t>()) {
    Mesh& mesh = asset_.meshes[position].mesh;
    remove_if_white(mesh, attributes::kColor, mesh.raw().corners());
    remove_if_white(mesh, attributes::kFaceColor, mesh.raw().faces());
  }
}

}  // namespace arris::detail
