#include <arris/detail/paths.h>
#include <arris/material_look.h>
#include <fast_float/fast_float.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "files/textures.h"
#include "formats/gltf/draft.h"
#include "formats/gltf/from_mtl.h"
#include "formats/gltf/read_material.h"
#include "formats/gltf/uri.h"
#include "formats/losses.h"
#include "formats/obj/mtl_statements.h"
#include "scene/material_maps.h"
#include "text/words.h"

namespace arris::io::gltf {
namespace {

// From 0 to 1, with the digits of the float and no more.
double as_factor(float value) {
  std::array<char, 32> digits{};
  const float share = value > 0 ? std::min(value, 1.0F) : 0;
  double factor = 0;
  const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), share).ptr;
  fast_float::from_chars(digits.data(), end, factor);
  return factor;
}

bool is_core_image(std::string_view mime_type) {
  return mime_type == "image/png" || mime_type == "image/jpeg";
}

// The path by which the source named the texture's file, if it did.
std::optional<std::string> old_path(const Field& image, const Texture& texture) {
  std::optional<std::string> path = local_path(image["uri"]);
  return path && detail::as_path(*path).filename() == texture.file.filename() ? path : std::nullopt;
}

bool has_same_surface(const Material& a, const Material& b) {
  return a.base_color == b.base_color && a.base_color_texture == b.base_color_texture &&
         a.metallic == b.metallic && a.roughness == b.roughness;
}

class MaterialWriter {
 public:
  explicit MaterialWriter(Draft& draft)
      : draft_(draft),
        root_(draft.root),
        set_(materials_for_gltf(draft.asset)),
        old_textures_(read_textures(draft.document.root(), draft.pairing.images.position_of)) {}

  absl::Status write() {
    const std::vector<std::size_t>& positions = draft_.pairing.images.position_of;
    for (std::size_t image = 0; image < positions.size(); ++image) {
      if (positions[image] != kNone) {
        ARRIS_TRY(write_image(set_.texture(positions[image]), image));
        image_of_.emplace(positions[image], image);
      } else if (!draft_.closes_gaps) {
        ARRIS_ASSIGN(const Texture stub, encode_png({1, 1, 1, {UINT16_MAX}}));
        ARRIS_TRY(write_image(stub, image));
      }
    }
    for (std::size_t position = 0; position < set_.materials.size(); ++position) {
      const std::size_t number = draft_.pairing.materials.number_of[position];
      const Slot out = root_["materials"].at(number);
      const std::size_t source = source_number(set_.materials[position], number, draft_.document);
      out.set_copy(draft_.document.root()["materials"].at(source));
      for (const Slot& reference : texture_references(out, old_textures_.size())) {
        if (old_textures_[reference["index"].field().index(old_textures_.size())].has_lost_image) {
          reference.erase();
        } else if (const UvDecoders& decoders = draft_.document.decoders_of(source);
                   source != number && !decoders.empty()) {
          // The copy's faces get their UVs as they are.
          set_transform(reference,
                        read_options(reference.field(), old_textures_, decoders).transform);
        }
      }
      ARRIS_TRY(patch(set_.materials[position], draft_.document.decoders_of(number), out));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status write_image(const Texture& texture, std::size_t number) {
    const Field source = draft_.document.root()["images"].at(number);
    const Slot out = root_["images"].at(number);
    if (texture.file.empty() && texture.bytes.empty()) {
      // An address that was not fetched passes through.
      return source["uri"] ? absl::OkStatus()
                           : absl::InvalidArgumentError("the texture " + excerpt(texture.name) +
                                                        " has neither a file nor bytes");
    }
    absl::StatusOr<std::string> bytes = texture_bytes(texture);
    const std::string_view found = bytes.ok() ? mime_type_of(*bytes) : "";
    if (bytes.ok() && found.empty()) {
      if (const absl::StatusOr<Image> pixels = decode_image(texture); pixels.ok()) {
        ARRIS_ASSIGN(Texture png, encode_png(*pixels));
        png.name = texture.name;
        return write_image(png, number);
      }
    }
    const std::string_view type = found.empty() ? texture.mime_type : found;
    const auto old_view = source["bufferView"].optional_index(draft_.document.views.size());
    const bool was_inline = source["uri"].text().starts_with("data:");
    const bool can_embed = bytes.ok() && !bytes->empty() && !type.empty();
    out["name"].set_name(texture.name);
    if (can_embed && (draft_.is_glb || old_view)) {
      out["uri"].erase();
      out["mimeType"].set_text(type);
      out["bufferView"].set_count(draft_.storage.add_image(*std::move(bytes), old_view));
      return absl::OkStatus();
    }
    out["bufferView"].erase();
    out["mimeType"].set_name(source["mimeType"] ? type : "");
    if (can_embed && was_inline) {
      out["uri"].set_text(to_data_uri(type, *bytes));
    } else if (const auto missing =
                   absl::IsNotFound(bytes.status()) ? old_path(source, texture) : std::nullopt) {
      out["uri"].set_text(to_uri(*missing));
    } else {
      ARRIS_ASSIGN(const std::string path, place_texture(texture, draft_.target));
      out["uri"].set_text(to_uri(path));
    }
    return absl::OkStatus();
  }

  // Nothing if it is neither PNG nor JPEG, and cannot be made so.
  absl::StatusOr<std::optional<std::size_t>> add_image(const Texture& texture) {
    if (const absl::StatusOr<std::string> bytes = texture_bytes(texture);
        bytes.ok() && !bytes->empty() && !is_core_image(mime_type_of(*bytes)) &&
        !decode_image(texture).ok()) {
      draft_.target.losses.add("the image " + excerpt(texture.name) + " in its format");
      return std::nullopt;
    }
    const std::size_t number = root_["images"].size();
    ARRIS_TRY(write_image(texture, number));
    return number;
  }

  // The number of a glTF texture that shows one of the asset's.
  absl::StatusOr<std::optional<std::size_t>> find_or_add_texture(std::size_t position,
                                                                 bool clamps) {
    if (const auto known = texture_of_.find({position, clamps}); known != texture_of_.end()) {
      return known->second;
    }
    if (!image_of_.contains(position)) {
      ARRIS_ASSIGN(image_of_[position], add_image(set_.texture(position)));
    }
    std::optional<std::size_t>& number = texture_of_[{position, clamps}];
    if (const std::optional<std::size_t> image = image_of_[position]) {
      number = root_["textures"].size();
      root_["textures"].at(*number)["source"].set_count(*image);
      if (clamps) {
        root_["textures"].at(*number)["sampler"].set_count(root_["samplers"].size());
        const Slot sampler = root_["samplers"].next();
        sampler["wrapS"].set_count(kClampToEdge);
        sampler["wrapT"].set_count(kClampToEdge);
      }
    }
    return number;
  }

  void set_transform(const Slot& reference, const UvTransform& transform) const {
    reference["extensions"][kTextureTransform]["scale"].set_numbers(transform.scale);
    reference["extensions"][kTextureTransform]["offset"].set_numbers(transform.offset);
    declare_extension(root_, kTextureTransform);
  }

  struct Map {
    std::optional<std::size_t> texture = {};
    MapOptions options = {};
  };

  absl::Status patch_texture(const Map& map, const Map& old, const UvDecoders& decoders,
                             const Slot& reference) {
    if (map.texture != old.texture || map.options.clamps != old.options.clamps) {
      std::optional<std::size_t> number;
      if (map.texture) {
        ARRIS_ASSIGN(number, find_or_add_texture(*map.texture, map.options.clamps));
      }
      number ? reference["index"].set_count(*number) : reference.erase();
    }
    if (!reference.field()) {
      return absl::OkStatus();
    }
    const auto decoder = decoders.find(uv_set_of(reference.field()));
    const bool is_encoded = decoder != decoders.end();
    if (map.options.transform != old.options.transform ||
        (is_encoded && map.texture && !old.texture)) {
      set_transform(reference,
                    is_encoded ? map.options.transform * decoder->second : map.options.transform);
    }
    return absl::OkStatus();
  }

  absl::Status patch_textures(const Material& material, const Material& old,
                              const UvDecoders& decoders, const Slot& out) {
    const Slot metal = out["pbrMetallicRoughness"];
    for (const TextureSlot& slot : kTextureSlots) {
      const Slot reference =
          (slot.texture == &Material::base_color_texture ? metal : out)[slot.key];
      const Map map{material.*slot.texture, options_of(material, slot)};
      const Map before{old.*slot.texture, options_of(old, slot)};
      ARRIS_TRY(patch_texture(map, before, decoders, reference));
      if (slot.texture == &Material::normal_texture && reference.field() &&
          map.options.strength != before.options.strength) {
        reference["scale"].set_number(map.options.strength);
      }
    }
    for (const MapSlot slot : {MapSlot::metallic_roughness, MapSlot::occlusion}) {
      if (const MtlStatement* const map = statement_for(material, slot)) {
        ARRIS_TRY(
            patch_texture({map->texture, options_of(*map)}, {}, decoders, reference_in(out, slot)));
      }
    }
    for (const Material::Map& map : maps_in_force(material)) {
      ARRIS_TRY(write_map(map, decoders, out));
    }
    return absl::OkStatus();
  }

  absl::Status write_map(const Material::Map& map, const UvDecoders& decoders, const Slot& out) {
    if (const Field extras = out["extras"].field();
        map.slot == MapSlot::height && extras && !extras.is_object()) {
      draft_.target.losses.add("height maps");
      return absl::OkStatus();
    }
    const Slot reference = reference_in(out, map.slot);
    reference.erase();
    if (map.uv_set != 0) {
      reference["texCoord"].set_count(map.uv_set);
    }
    if (map.slot == MapSlot::height) {
      reference["range"].set_number(map.range);
    } else if (map.slot == MapSlot::color && map.alpha != MaterialLook::Alpha::opaque) {
      out["alphaMode"].set_text(map.alpha == MaterialLook::Alpha::mask ? "MASK" : "BLEND");
      out["alphaCutoff"].erase();
    }
    return patch_texture({map.texture}, {}, decoders, reference);
  }

  void write_emissive(Vec3f color, const Slot& out) const {
    const auto [r, g, b] = color;
    const float strength = std::min(std::max({1.0F, r, g, b}), 1e30F);
    out["emissiveFactor"].set_numbers(
        std::array{as_factor(r / strength), as_factor(g / strength), as_factor(b / strength)});
    erase_extension(out, kEmissiveStrength);
    if (strength > 1) {
      out["extensions"][kEmissiveStrength]["emissiveStrength"].set_number(strength);
      declare_extension(root_, kEmissiveStrength);
    }
  }

  absl::Status patch(const Material& material, const UvDecoders& decoders, const Slot& out) {
    Material old = read_material(out.field(), old_textures_, decoders);
    if (!has_same_surface(material, old)) {
      // Where that model is understood, it would hide the change.
      erase_extension(out, kSpecularGlossiness);
      old = read_material(out.field(), old_textures_, decoders);
    }
    const Slot metal = out["pbrMetallicRoughness"];
    out["name"].set_name(material.name);
    if (const auto [r, g, b, a] = material.base_color; material.base_color != old.base_color) {
      metal["baseColorFactor"].set_numbers(
          std::array{as_factor(r), as_factor(g), as_factor(b), as_factor(a)});
    }
    const bool is_clear = material.base_color.w < 1 || has_color_alpha(material);
    if (is_clear && out["alphaMode"].field().text() != "MASK") {
      out["alphaMode"].set_text("BLEND");
    }
    if (material.metallic != old.metallic) {
      metal["metallicFactor"].set_number(as_factor(material.metallic));
    }
    if (material.roughness != old.roughness) {
      metal["roughnessFactor"].set_number(as_factor(material.roughness));
    }
    // assimp writes factors above 1, which glTF forbids.
    if (material.emissive != old.emissive ||
        std::ranges::max(out["emissiveFactor"].field().numbers_or<3>({})) > 1) {
      write_emissive(material.emissive, out);
    }
    if (material.double_sided != old.double_sided) {
      out["doubleSided"].set_flag(material.double_sided);
    }
    if (!material.unlit) {
      erase_extension(out, kUnlit);
    } else if (!old.unlit) {
      out["extensions"][kUnlit].set_copy({});
      declare_extension(root_, kUnlit);
    }
    write_mtl_factors(material, out, root_, draft_.target.losses);
    return patch_textures(material, old, decoders, out);
  }

  Draft& draft_;
  Slot root_;
  MaterialSet set_;
  std::vector<TextureUse> old_textures_;
  // By position in the asset's textures.
  std::map<std::size_t, std::optional<std::size_t>> image_of_;
  // The same, and whether it clamps.
  std::map<std::pair<std::size_t, bool>, std::optional<std::size_t>> texture_of_;
};

}  // namespace

absl::StatusOr<std::vector<std::size_t>> write_materials(Draft& draft) {
  ARRIS_TRY(MaterialWriter(draft).write());
  std::vector<std::size_t> uv_sets;
  for (const Field& material : draft.root["materials"].field().items()) {
    std::size_t& count = uv_sets.emplace_back();
    for (const Field& reference : texture_references(material, draft.root["textures"].size())) {
      count = std::clamp(uv_set_of(reference) + 1, count, kMaxSets);
    }
  }
  return uv_sets;
}

}  // namespace arris::io::gltf
