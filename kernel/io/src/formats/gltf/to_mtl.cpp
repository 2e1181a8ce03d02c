#include <absl/strings/str_format.h>

#include <arris/material_look.h>

#include <algorithm>

#include "formats/gltf/gltf.h"
#include "formats/gltf/pairing.h"
#include "formats/gltf/read_material.h"
#include "formats/losses.h"
#include "formats/obj/mtl_statements.h"
#include "scene/material_maps.h"
#include "text/words.h"

namespace arris::io {
namespace gltf {
namespace {

/// MTL has a grey image for each, which takes the place of the factor.
void unpack_roughness_and_metal(std::size_t packed, const std::string& options, Material& material,
                                MaterialSet& set, Losses& losses) {
  for (const int channel : {1, 2}) {
    const float factor = channel == 1 ? material.roughness : material.metallic;
    if (factor == 0) {
      continue;
    }
    const std::string purpose = absl::StrFormat("%s_%d", channel == 1 ? "roughness" : "metallic",
                                                std::lround(255 * std::min(factor, 1.0F)));
    if (const auto grey = set.make(packed, {}, 1, purpose, [&](Vec4f pixel, Vec4f /*white*/) {
          return Vec4f{factor * pixel.xyz()[channel]};
        })) {
      material.mtl_statements.push_back({channel == 1 ? "map_Pr" : "map_Pm", options, grey});
    } else {
      losses.add("metallic-roughness textures that cannot be decoded");
    }
  }
}

/// Adds the statements for a map that no field of the material holds.
void add_map(const Material::Map& map, Material& material, MaterialSet& set, Losses& losses) {
  Statements& statements = material.mtl_statements;
  if (map.uv_set != 0) {
    losses.add("textures on further sets of UVs");
  } else if (map.slot == MapSlot::metallic_roughness) {
    unpack_roughness_and_metal(map.texture, "", material, set, losses);
  } else if (map.slot == MapSlot::occlusion) {
    statements.push_back({"map_ao", "", map.texture});
  } else if (map.slot == MapSlot::height) {
    statements.push_back(
        {"disp", absl::StrFormat("-mm %.9g %.9g", -map.range, 2 * map.range), map.texture});
  } else if (map.alpha != MaterialLook::Alpha::opaque) {
    statements.push_back({"map_d", "", map.texture});
  }
}

/// Adds to a material's statements what only its glTF document says.
class MtlCompleter {
 public:
  MtlCompleter(const Field& source, std::span<const TextureUse> textures,
               const UvDecoders& decoders, Losses& losses)
      : source_(source), textures_(textures), decoders_(decoders), losses_(losses) {}

  void complete(Material& material, MaterialSet& set) const {
    Statements& statements = material.mtl_statements;
    add_factors(statements);
    const std::string_view mode = source_["alphaMode"].text();
    if (material.base_color_texture && (mode == "BLEND" || mode == "MASK") &&
        find_statement(statements, {"map_d"}) == nullptr) {
      statements.push_back({"map_d", to_arguments(options_of(material, kTextureSlots[0]), false),
                            material.base_color_texture});
    }
    if (mode == "MASK") {
      losses_.add("alpha cut-offs");
    }
    if (const Field reference = reference_in(source_, MapSlot::metallic_roughness)) {
      if (const auto packed = textures_[reference["index"].index(textures_.size())].image) {
        unpack_roughness_and_metal(
            *packed, to_arguments(read_options(reference, textures_, decoders_), false), material,
            set, losses_);
      }
    }
    if (find_statement(statements, {"map_ao"}) == nullptr) {
      add_occlusion(statements, set);
    }
    add_losses();
  }

 private:
  /// glTF has it in red, often beside roughness and metal.
  void add_occlusion(Statements& statements, MaterialSet& set) const {
    const Field reference = reference_in(source_, MapSlot::occlusion);
    if (!reference) {
      return;
    }
    const auto strength =
        static_cast<float>(std::clamp(reference["strength"].number_or(1), 0.0, 1.0));
    const auto packed = textures_[reference["index"].index(textures_.size())].image;
    const auto recipe = [&](Vec4f pixel, Vec4f /*white*/) {
      return Vec4f{1 + (strength * (pixel.x - 1))};
    };
    const std::string purpose = absl::StrFormat("occlusion_%d", std::lround(255 * strength));
    if (const auto grey = packed ? set.make(packed, {}, 1, purpose, recipe) : std::nullopt) {
      statements.push_back(
          {"map_ao", to_arguments(read_options(reference, textures_, decoders_), false), grey});
    } else {
      losses_.add("occlusion textures that cannot be decoded");
    }
  }

  void add_factors(Statements& statements) const {
    for (const MtlFactor& factor : kMtlFactors) {
      const Field given = source_["extensions"][factor.extension][factor.member];
      if (!given) {
        continue;
      }
      const double value =
          (factor.is_color ? std::ranges::max(given.numbers_or<3>({})) : given.number_or(0)) /
          factor.unit;
      const bool has_three = factor.keyword == "Ks" || factor.keyword == "Tf";
      std::erase_if(statements,
                    [&](const MtlStatement& s) { return same_word(s.keyword, factor.keyword); });
      statements.push_back({std::string(factor.keyword),
                            has_three ? absl::StrFormat("%.7g %.7g %.7g", value, value, value)
                                      : absl::StrFormat("%.7g", value)});
    }
    // Only beside such a statement does "Tf" mean transmission.
    if (source_["extensions"][kMtlFactors.back().extension] &&
        find_statement(statements, {"Pr", "Pm"}) == nullptr) {
      statements.push_back({"Pm", "0"});
    }
  }

  void add_losses() const {
    for (const Field& reference : texture_references(source_, textures_.size())) {
      if (reference["extensions"][kTextureTransform]["rotation"].number_or(0) != 0) {
        losses_.add("texture rotations");
      }
      if (uv_set_of(reference) != 0) {
        losses_.add("textures on further sets of UVs");
      }
      if (textures_[reference["index"].index(textures_.size())].wraps_oddly) {
        losses_.add("textures that mirror, or clamp one way");
      }
    }
    for (const auto& [name, extension] : source_["extensions"].members()) {
      const auto is_held = [&](const auto& member) {
        return std::ranges::any_of(kMtlFactors, [&](const MtlFactor& factor) {
          return factor.extension == name && factor.member == member.first;
        });
      };
      if (name != kUnlit && name != kEmissiveStrength &&
          !std::ranges::all_of(extension.members(), is_held)) {
        losses_.add(name);
      }
    }
  }

  const Field& source_;
  std::span<const TextureUse> textures_;
  const UvDecoders& decoders_;
  Losses& losses_;
};

}  // namespace
}  // namespace gltf

MaterialSet materials_for_mtl(const Asset& asset, Losses& losses) {
  MaterialSet set(asset);
  for (Material& material : set.materials) {
    material.mtl_statements = statements_for(material);
    for (const Material::Map& map : maps_in_force(material)) {
      gltf::add_map(map, material, set, losses);
    }
  }
  if (!asset.gltf) {
    return set;
  }
  const gltf::Pairing pairing(asset, *asset.gltf);
  const std::vector<gltf::TextureUse> textures =
      gltf::read_textures(asset.gltf->root(), pairing.images.position_of);
  for (std::size_t position = 0; position < set.materials.size(); ++position) {
    const std::size_t number = gltf::source_number(
        set.materials[position], pairing.materials.number_of[position], *asset.gltf);
    const gltf::Field source = asset.gltf->root()["materials"].at(number);
    // A part too malformed to look into is not worth a failure, as it is being left behind.
    try {
      gltf::MtlCompleter(source, textures, asset.gltf->decoders_of(number), losses)
          .complete(set.materials[position], set);
    } catch (const BadInput&) {
      losses.add("malformed glTF extensions");
    }
  }
  return set;
}

}  // namespace arris::io
