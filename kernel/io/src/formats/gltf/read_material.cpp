#include "formats/gltf/read_material.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>

namespace arris::io::gltf {
namespace {

// Turns an offset with v down into one with v up, or back.
double flipped_offset(const UvTransform& transform) {
  return 1 - transform.scale[1] - transform.offset[1];
}

void read_option(const std::vector<absl::string_view>& words, absl::string_view option,
                 std::array<double, 2>& values) {
  const std::size_t first = std::find(words.begin(), words.end(), option) - words.begin() + 1;
  for (std::size_t i = 0; i < values.size() && first + i < words.size(); ++i) {
    double number = 0;
    if (!absl::SimpleAtod(words[first + i], &number) || !(std::abs(number) < 1e30)) {
      return;
    }
    values[i] = number;
  }
}

void read_slot(const Field& reference, const TextureSlot& slot,
               const std::vector<std::optional<std::size_t>>& textures, Material& material) {
  if (!reference) {
    return;
  }
  material.*slot.texture = textures[reference["index"].index(textures.size())];
  const Field extension = reference["extensions"][kTextureTransform];
  const UvTransform transform{extension["scale"].numbers_or<2>({1, 1}),
                              extension["offset"].numbers_or<2>({0, 0})};
  if (material.*slot.texture && transform != UvTransform{}) {
    material.mtl_statements.push_back(
        {std::string(slot.mtl_keyword),
         absl::StrFormat("-s %.9g %.9g 1 -o %.9g %.9g 0", transform.scale[0], transform.scale[1],
                         transform.offset[0], flipped_offset(transform)),
         material.*slot.texture});
  }
}

}  // namespace

UvTransform uv_transform_of(const Material& material, const TextureSlot& slot) {
  UvTransform transform;
  for (const MtlStatement& statement : material.mtl_statements) {
    if (statement.texture && statement.texture == material.*slot.texture) {
      const std::vector<absl::string_view> words =
          absl::StrSplit(statement.arguments, absl::ByAnyChar(" \t"), absl::SkipEmpty());
      transform = {};
      read_option(words, "-s", transform.scale);
      read_option(words, "-o", transform.offset);
      transform.offset[1] = flipped_offset(transform);
      if (statement.keyword == slot.mtl_keyword) {
        break;
      }
    }
  }
  return transform;
}

std::vector<std::optional<std::size_t>> read_textures(const Document& document) {
  std::vector<std::optional<std::size_t>> textures;
  for (const Field& texture : document.root()["textures"].items()) {
    Field source = texture["source"];
    // WebP and KTX2 images are named by an extension.
    for (const auto& [name, extension] : texture["extensions"].members()) {
      if (!source) {
        source = extension["source"];
      }
    }
    const auto image = source.optional_index(document.texture_of_image.size());
    textures.push_back(image ? std::optional(document.texture_of_image[*image]) : std::nullopt);
  }
  return textures;
}

Material read_material(const Field& material,
                       const std::vector<std::optional<std::size_t>>& textures) {
  const Field metal = material["pbrMetallicRoughness"];
  // Older files often have this model alone.
  const Field gloss = metal ? Field() : material["extensions"][kSpecularGlossiness];
  const auto color =
      (gloss ? gloss["diffuseFactor"] : metal["baseColorFactor"]).numbers_or<4>({1, 1, 1, 1});
  const Vec3f rgb = Vec3f::from(color);
  const std::string_view mode = material["alphaMode"].text();
  const bool is_opaque = mode != "BLEND" && mode != "MASK";
  const Field strength = material["extensions"][kEmissiveStrength]["emissiveStrength"];
  Material result{.name = std::string(material["name"].text()),
                  .base_color = {rgb.x, rgb.y, rgb.z, is_opaque ? 1 : static_cast<float>(color[3])},
                  .emissive = Vec3f::from(material["emissiveFactor"].numbers_or<3>({})) *
                              static_cast<float>(strength.number_or(1)),
                  .metallic = static_cast<float>(metal["metallicFactor"].number_or(gloss ? 0 : 1)),
                  .roughness = static_cast<float>(metal["roughnessFactor"].number_or(1)),
                  .double_sided = material["doubleSided"].flag(),
                  .unlit = bool{material["extensions"][kUnlit]}};
  for (const TextureSlot& slot : kTextureSlots) {
    Field reference = material[slot.key];
    if (slot.texture == &Material::base_color_texture) {
      reference = gloss ? gloss["diffuseTexture"] : metal[slot.key];
    }
    read_slot(reference, slot, textures, result);
  }
  return result;
}

void for_each_texture_reference(const Field& material, const Slot& copy,
                                const std::function<void(const Field&, const Slot&)>& visit) {
  for (const auto& [name, member] : material.members()) {
    if (member.is_object() && name != "extras") {
      if (name.ends_with("Texture") && member["index"]) {
        visit(member, copy[name]);
      } else {
        for_each_texture_reference(member, copy[name], visit);
      }
    }
  }
}

std::size_t uv_set_of(const Field& reference) {
  return reference["extensions"][kTextureTransform]["texCoord"].count_or(
      reference["texCoord"].count_or(0));
}

}  // namespace arris::io::gltf
