#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/gltf/document.h"

namespace arris::io::gltf {

inline constexpr std::string_view kSpecularGlossiness = "KHR_materials_pbrSpecularGlossiness";
inline constexpr std::string_view kEmissiveStrength = "KHR_materials_emissive_strength";
inline constexpr std::string_view kUnlit = "KHR_materials_unlit";
inline constexpr std::string_view kTextureTransform = "KHR_texture_transform";

/// One of `Material`'s textures, under its names in glTF and in MTL.
struct TextureSlot {
  std::optional<std::size_t> Material::* texture;
  std::string_view key;
  std::string_view mtl_keyword;
};

inline constexpr std::array<TextureSlot, 3> kTextureSlots = {
    {{&Material::base_color_texture, "baseColorTexture", "map_Kd"},
     {&Material::normal_texture, "normalTexture", "norm"},
     {&Material::emissive_texture, "emissiveTexture", "map_Ke"}}};

/// The scale and offset of a texture, with v pointing down as in glTF.
struct UvTransform {
  std::array<double, 2> scale = {1, 1};
  std::array<double, 2> offset = {0, 0};

  friend bool operator==(const UvTransform&, const UvTransform&) = default;
};

/// A `Material` holds it as the -s and -o options of the slot's MTL statement.
UvTransform uv_transform_of(const Material& material, const TextureSlot& slot);

/// For each of a document's textures, the position in `Asset::textures` of the image it shows.
std::vector<std::optional<std::size_t>> read_textures(const Document& document);

/// An absent field gives glTF's default material.
Material read_material(const Field& material,
                       const std::vector<std::optional<std::size_t>>& textures);

/// Visits each place where a material names a texture, and the same place in a copy. Extensions
/// follow the core's habit of a member whose name ends in "Texture".
void for_each_texture_reference(const Field& material, const Slot& copy,
                                const std::function<void(const Field&, const Slot&)>& visit);
std::size_t uv_set_of(const Field& reference);

}  // namespace arris::io::gltf
