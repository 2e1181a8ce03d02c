#pragma once

#include <array>

#include <arris/material_look.h>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/gltf/document.h"
#include "scene/material_maps.h"

namespace arris::io::gltf {

inline constexpr std::string_view kSpecularGlossiness = "KHR_materials_pbrSpecularGlossiness";
inline constexpr std::string_view kEmissiveStrength = "KHR_materials_emissive_strength";
inline constexpr std::string_view kUnlit = "KHR_materials_unlit";
inline constexpr std::string_view kTextureTransform = "KHR_texture_transform";

inline constexpr std::size_t kClampToEdge = 33071;

/// One of `Material`'s textures, under its names in glTF and in MTL.
struct TextureSlot {
  std::optional<std::size_t> Material::* texture;
  std::string_view key;
  std::string_view mtl_keyword;
};

inline constexpr std::array<TextureSlot, 3> kTextureSlots = {
    {{&Material::base_color_texture, "baseColorTexture", "map_Kd"},
     {&Material::normal_texture, "normalTexture", "map_Bump"},
     {&Material::emissive_texture, "emissiveTexture", "map_Ke"}}};

/// Where a material, as a `Field` or a `Slot`, names the texture of a slot.
template <class Place>
Place reference_in(const Place& material, MapSlot slot) {
  constexpr std::array<std::string_view, MaterialLook::kSlots.size()> kKeys = {
      "baseColorTexture", "metallicRoughnessTexture", "emissiveTexture",
      "normalTexture",    "occlusionTexture",         "heightTexture"};
  const std::string_view key = kKeys.at(static_cast<std::size_t>(slot));
  if (slot == MapSlot::color || slot == MapSlot::metallic_roughness) {
    return material["pbrMetallicRoughness"][key];
  }
  return slot == MapSlot::height ? material["extras"][key] : material[key];
}

/// The number of the document's material that one of the asset's starts from: its own or, for a
/// copy that has been given maps, its original's.
std::size_t source_number(const Material& material, std::size_t own, const Document& document);

/// A number that MTL has as a statement, and glTF in an extension.
struct MtlFactor {
  std::string_view keyword;
  std::string_view extension;
  std::string_view member;
  /// glTF's value where it gives none.
  double usual;
  /// glTF's value for MTL's 1.
  double unit = 1;
  bool is_color = false;
};

inline constexpr std::array<MtlFactor, 6> kMtlFactors = {
    {{"Ks", "KHR_materials_specular", "specularFactor", 1, 2},
     {"Ni", "KHR_materials_ior", "ior", 1.5},
     {"Pc", "KHR_materials_clearcoat", "clearcoatFactor", 0},
     {"Pcr", "KHR_materials_clearcoat", "clearcoatRoughnessFactor", 0},
     {"Ps", "KHR_materials_sheen", "sheenColorFactor", 0, 1, true},
     {"Tf", "KHR_materials_transmission", "transmissionFactor", 0}}};

/// How a material uses a texture. A `Material` holds this as the options of an MTL statement.
struct MapOptions {
  UvTransform transform = {};
  bool clamps = false;
  /// Of a normal map.
  double strength = 1;

  friend bool operator==(const MapOptions&, const MapOptions&) = default;
};

MapOptions options_of(const MtlStatement& map);
MapOptions options_of(const Material& material, const TextureSlot& slot);
std::string to_arguments(const MapOptions& options, bool with_strength);

/// What one of a document's textures shows, and how.
struct TextureUse {
  /// A position in `Asset::textures`. Nothing if there is no image, or it has been removed.
  std::optional<std::size_t> image = {};
  bool has_lost_image = false;
  bool clamps = false;
  /// Whether it wraps in a way that MTL has no word for.
  bool wraps_oddly = false;
};

/// `positions` has each image's in `Asset::textures`, or `kNone`.
std::vector<TextureUse> read_textures(const Field& root, std::span<const std::size_t> positions);
/// The options of a place where a material names a texture, for UVs that have been decoded.
MapOptions read_options(const Field& reference, std::span<const TextureUse> textures,
                        const UvDecoders& decoders);

/// An absent field gives glTF's default material.
Material read_material(const Field& material, std::span<const TextureUse> textures,
                       const UvDecoders& decoders);

/// Each place where a material names a texture. Extensions follow the core's habit of a member
/// whose name ends in "Texture". One whose index names none of the `textures` means something else.
std::vector<Field> texture_references(const Field& material, std::size_t textures);
std::vector<Slot> texture_references(const Slot& material, std::size_t textures);
UvTransform transform_of(const Field& reference);
std::size_t uv_set_of(const Field& reference);

/// The flag in a primitive's extras for UVs that need their decoder, even if they are floats by
/// now.
inline constexpr std::string_view kEncodedUvs = "uvs_were_quantised";

/// Sets the document's UV decoders, from its materials and the layouts of its meshes.
void find_uv_decoders(Document& document);

}  // namespace arris::io::gltf
