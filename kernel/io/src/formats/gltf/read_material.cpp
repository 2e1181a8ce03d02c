#include "formats/gltf/read_material.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/obj/mtl_statements.h"
#include "text/numbers.h"
#include "text/words.h"

namespace arris::io::gltf {
namespace {

void read_option(const MtlStatement& map, std::string_view option, std::span<double> values) {
  for (std::size_t n = 0; n < values.size(); ++n) {
    const std::optional<double> number = to_number(option_of(map, option, n));
    if (!number || !(std::abs(*number) < 1e30)) {
      return;
    }
    values[n] = *number;
  }
}

void read_slot(const Field& reference, const TextureSlot& slot,
               std::span<const TextureUse> textures, const UvDecoders& decoders,
               Material& material) {
  if (!reference) {
    return;
  }
  material.*slot.texture = textures[reference["index"].index(textures.size())].image;
  if (const MapOptions options = read_options(reference, textures, decoders);
      material.*slot.texture && options != MapOptions{}) {
    material.mtl_statements.push_back(
        {std::string(slot.mtl_keyword),
         to_arguments(options, slot.texture == &Material::normal_texture), material.*slot.texture});
  }
}

bool is_reference(const Field& object, std::size_t textures) {
  return object["index"].is_count() && object["index"].count() < textures;
}

// A place is a `Field` or a `Slot`.
template <class Place>
void find_references(const Field& object, const Place& place, std::size_t textures,
                     std::vector<Place>& found) {
  for (const auto& [name, member] : object.members()) {
    if (member.is_object() && name != "extras") {
      name.ends_with("Texture") && is_reference(member, textures)
          ? found.push_back(place[name])
          : find_references(member, place[name], textures, found);
    } else if (member.is_object() && member["heightTexture"].is_object() &&
               is_reference(member["heightTexture"], textures)) {
      found.push_back(place[name]["heightTexture"]);
    }
  }
}

}  // namespace

MapOptions options_of(const MtlStatement& map) {
  MapOptions options{.clamps = clamps(map)};
  read_option(map, "-s", options.transform.scale);
  read_option(map, "-o", options.transform.offset);
  read_option(map, "-bm", {&options.strength, 1});
  options.transform = options.transform.flipped();
  return options;
}

MapOptions options_of(const Material& material, const TextureSlot& slot) {
  const MtlStatement* best = nullptr;
  for (const MtlStatement& statement : material.mtl_statements) {
    const bool is_own =
        same_word(statement.keyword, slot.mtl_keyword) ||
        (slot.texture == &Material::normal_texture &&
         (same_word(statement.keyword, "norm") || same_word(statement.keyword, "bump")));
    if (is_own && statement.texture && statement.texture == material.*slot.texture) {
      best = &statement;
    }
  }
  return best != nullptr ? options_of(*best) : MapOptions{};
}

std::string to_arguments(const MapOptions& options, bool with_strength) {
  std::string text = with_strength ? absl::StrFormat(" -bm %.9g", options.strength) : "";
  if (const auto [scale, offset] = options.transform.flipped();
      options.transform != UvTransform{}) {
    absl::StrAppendFormat(&text, " -s %.9g %.9g 1 -o %.9g %.9g 0", scale[0], scale[1], offset[0],
                          offset[1]);
  }
  return text.append(options.clamps ? " -clamp on" : "").erase(0, 1);
}

std::vector<TextureUse> read_textures(const Field& root, std::span<const std::size_t> positions) {
  constexpr std::size_t kRepeat = 10497;
  std::vector<TextureUse> textures;
  for (const Field& texture : root["textures"].items()) {
    Field source = texture["source"];
    // WebP and KTX2 images are named by an extension.
    for (const auto& [name, extension] : texture["extensions"].members()) {
      if (!source) {
        source = extension["source"];
      }
    }
    TextureUse& use = textures.emplace_back();
    if (const auto image = source.optional_index(positions.size())) {
      use.has_lost_image = positions[*image] == kNone;
      use.image = use.has_lost_image ? std::nullopt : std::optional(positions[*image]);
    }
    const Field sampler = root["samplers"].at(texture["sampler"].count_or(kNone));
    const std::pair wraps(sampler["wrapS"].count_or(kRepeat), sampler["wrapT"].count_or(kRepeat));
    use.clamps = wraps == std::pair(kClampToEdge, kClampToEdge);
    use.wraps_oddly = !use.clamps && wraps != std::pair(kRepeat, kRepeat);
  }
  return textures;
}

MapOptions read_options(const Field& reference, std::span<const TextureUse> textures,
                        const UvDecoders& decoders) {
  const auto decoder = decoders.find(uv_set_of(reference));
  const UvTransform transform = transform_of(reference);
  return {decoder != decoders.end() ? transform.after(decoder->second) : transform,
          textures[reference["index"].index(textures.size())].clamps,
          reference["scale"].number_or(1)};
}

Material read_material(const Field& material, std::span<const TextureUse> textures,
                       const UvDecoders& decoders) {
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
  // A fault in one of these would otherwise show only on writing.
  std::ranges::for_each(texture_references(material, textures.size()), uv_set_of);
  for (const TextureSlot& slot : kTextureSlots) {
    Field reference = material[slot.key];
    if (slot.texture == &Material::base_color_texture) {
      reference = gloss ? gloss["diffuseTexture"] : metal[slot.key];
    }
    read_slot(reference, slot, textures, decoders, result);
  }
  return result;
}

std::vector<Field> texture_references(const Field& material, std::size_t textures) {
  std::vector<Field> found;
  find_references(material, material, textures, found);
  return found;
}

std::vector<Slot> texture_references(const Slot& material, std::size_t textures) {
  std::vector<Slot> found;
  find_references(material.field(), material, textures, found);
  return found;
}

std::size_t source_number(const Material& material, std::size_t own, const Document& document) {
  return !material.maps.empty() && material.origin.document == document.serial
             ? material.origin.number
             : own;
}

UvTransform transform_of(const Field& reference) {
  const Field extension = reference["extensions"][kTextureTransform];
  return {extension["scale"].numbers_or<2>({1, 1}), extension["offset"].numbers_or<2>({0, 0})};
}

std::size_t uv_set_of(const Field& reference) {
  return reference["extensions"][kTextureTransform]["texCoord"].count_or(
      reference["texCoord"].count_or(0));
}

void find_uv_decoders(Document& document) {
  // Without the extension, integers that stand for 0 to 1 are the UVs as they are meant.
  const bool is_quantised = uses_extension(document.root(), "KHR_mesh_quantization");
  std::set<std::pair<std::size_t, std::size_t>> encoded;
  for (std::size_t number = 0; number < document.meshes.size(); ++number) {
    const MeshLayout& mesh = document.meshes[number];
    for (std::size_t n = 0; n < mesh.primitives.size(); ++n) {
      const PrimitiveLayout& primitive = mesh.primitives[n];
      const Field extras = document.root()["meshes"].at(number)["primitives"].at(n)["extras"];
      const bool is_flagged = extras.is_object() && extras[kEncodedUvs];
      for (const auto& [semantic, accessor] : mesh.vertices[primitive.vertices]) {
        const Format& format = document.accessors[accessor].format;
        if (semantic.role == Role::uv && primitive.material >= 0 && !mesh.is_cloud() &&
            (is_flagged || format.is_integer() || (format.normalized && is_quantised))) {
          encoded.emplace(primitive.material, semantic.set);
        }
      }
    }
  }
  for (const auto& [number, set] : encoded) {
    const Field material = document.root()["materials"].at(number);
    std::vector<Field> references =
        texture_references(material, document.root()["textures"].size());
    references.insert(references.begin(), material["pbrMetallicRoughness"]["baseColorTexture"]);
    const auto first = std::ranges::find_if(
        references, [&](const Field& each) { return each && uv_set_of(each) == set; });
    UvTransform decoder = first != references.end() ? transform_of(*first) : UvTransform{};
    if (decoder != UvTransform{} &&
        (*first)["extensions"][kTextureTransform]["rotation"].number_or(0) != 0) {
      decoder.offset = {};  // It comes after the rotation.
    }
    const auto is_usable = [](double scale) {
      return std::abs(scale) > 1e-12 && std::abs(scale) < 1e12;
    };
    if (decoder != UvTransform{} && std::ranges::all_of(decoder.scale, is_usable)) {
      document.uv_decoders[number].emplace(set, decoder);
    }
  }
}

}  // namespace arris::io::gltf
