// Materials as a glTF writer would leave them, without writing any.

#include <arris/detail/asset_facts.h>
#include <arris/io/files.h>
#include <arris/io/materials.h>
#include <arris/material_look.h>

#include <map>

#include "formats/gltf/from_mtl.h"
#include "formats/gltf/pairing.h"
#include "formats/gltf/read_material.h"
#include "scene/material_maps.h"

namespace arris {
namespace io::gltf {
namespace {

/// An asset's materials beside their parts of its document.
class Sources {
 public:
  explicit Sources(const Asset& asset) : asset_(asset) {
    if (asset.gltf) {
      const Pairing pairing(asset, *asset.gltf);
      numbers_ = pairing.materials.number_of;
      textures_ = read_textures(asset.gltf->root(), pairing.images.position_of);
    }
  }

  [[nodiscard]] Field of(std::size_t position) const {
    return asset_.gltf ? asset_.gltf->root()["materials"].at(number(position)) : Field();
  }
  [[nodiscard]] std::vector<Field> references(std::size_t position) const {
    return texture_references(of(position), textures_.size());
  }
  [[nodiscard]] std::optional<std::size_t> image_of(const Field& reference) const {
    return reference ? textures_[reference["index"].index(textures_.size())].image : std::nullopt;
  }

  /// All of a map but its image.
  [[nodiscard]] MaterialLook::Map read_map(std::size_t position, const Field& reference) const {
    constexpr std::size_t kMirroredRepeat = 33648;
    const Field root = asset_.gltf->root();
    const Field sampler = root["samplers"].at(
        root["textures"].at(reference["index"].count())["sampler"].count_or(kNone));
    const auto edge = [&](std::string_view key) {
      const std::size_t code = sampler[key].count_or(0);
      using Edge = MaterialLook::Map::Edge;
      return code == kClampToEdge ? Edge::clamp
                                  : (code == kMirroredRepeat ? Edge::mirror : Edge::repeat);
    };
    const UvDecoders& decoders = asset_.gltf->decoders_of(number(position));
    const auto decoder = decoders.find(uv_set_of(reference));
    const UvTransform own = transform_of(reference);
    const double turn = reference["extensions"][kTextureTransform]["rotation"].number_or(0);
    const Transform whole =
        as_transform({.offset = own.offset}) * Transform::rotate({0, 0, 1}, radians(-turn)) *
        as_transform({.scale = own.scale}) *
        as_transform(decoder != decoders.end() ? UvTransform{}.after(decoder->second)
                                               : UvTransform{});
    return {.uv_set = static_cast<std::uint32_t>(uv_set_of(reference)),
            .transform = with_v_up(whole),
            .edges = {edge("wrapS"), edge("wrapT")},
            .strength = reference["scale"].number_or(reference["strength"].number_or(1))};
  }

  static MaterialLook::Map read_map(const MapOptions& options) {
    const auto edge =
        options.clamps ? MaterialLook::Map::Edge::clamp : MaterialLook::Map::Edge::repeat;
    return {.transform = with_v_up(as_transform(options.transform)),
            .edges = {edge, edge},
            .strength = options.strength};
  }

 private:
  [[nodiscard]] std::size_t number(std::size_t position) const {
    return source_number(asset_.materials[position], numbers_[position], *asset_.gltf);
  }
  static Transform as_transform(const UvTransform& t) {
    return Transform::translate({t.offset[0], t.offset[1], 0}) *
           Transform::scale({t.scale[0], t.scale[1], 1});
  }
  static Transform with_v_up(const Transform& transform) {
    const Transform flip = as_transform({{1, -1}, {0, 1}});
    return flip * transform * flip;
  }

  const Asset& asset_;
  std::vector<std::size_t> numbers_;
  std::vector<TextureUse> textures_;
};

class LookReader {
 public:
  LookReader(const Asset& asset, Report& report)
      : sources_(asset), set_(materials_for_gltf(asset)), report_(report) {}

  MaterialLook read(std::size_t position, std::span<const MapSlot> slots) {
    using Alpha = MaterialLook::Alpha;
    const Material& material = set_.materials[position];
    const Field source = sources_.of(position);
    const std::string_view mode = source["alphaMode"].text();
    const bool blends = mode == "BLEND" || material.base_color.w < 1 || has_color_alpha(material);
    MaterialLook look{
        .base_color = material.base_color,
        .emissive = material.emissive,
        .metallic = material.metallic,
        .roughness = material.roughness,
        .alpha = mode == "MASK" ? Alpha::mask : (blends ? Alpha::blend : Alpha::opaque),
        .alpha_cutoff = static_cast<float>(source["alphaCutoff"].number_or(0.5)),
        .double_sided = material.double_sided,
        .unlit = material.unlit};
    for (const Material::Map& map : maps_in_force(material)) {
      look.alpha = map.alpha != Alpha::opaque ? map.alpha : look.alpha;
    }
    for (const MapSlot slot : slots) {
      if (slot != MapSlot::height) {
        look.map(slot) = read_slot(position, slot);
      }
    }
    return look;
  }

 private:
  MaterialLook::Map read_slot(std::size_t position, MapSlot slot) {
    const Material& material = set_.materials[position];
    const Field reference = reference_in(sources_.of(position), slot);
    std::optional<std::size_t> texture = sources_.image_of(reference);
    MaterialLook::Map map = texture ? sources_.read_map(position, reference) : MaterialLook::Map{};
    if (const auto field = field_for(slot); field != nullptr && material.*field != texture) {
      texture = material.*field;
      map = Sources::read_map(
          options_of(material, *std::ranges::find(kTextureSlots, field, &TextureSlot::texture)));
    } else if (const auto* statement = field != nullptr ? nullptr : statement_for(material, slot)) {
      texture = statement->texture;
      map = Sources::read_map(options_of(*statement));
    }
    for (const Material::Map& own : maps_in_force(material)) {
      if (own.slot == slot) {
        texture = own.texture;
        map = {.uv_set = own.uv_set};
      }
    }
    map.image = texture ? image(*texture) : nullptr;
    return map;
  }

  std::shared_ptr<const Image> image(std::size_t texture) {
    const auto [entry, is_new] = images_.try_emplace(texture);
    if (is_new) {
      if (absl::StatusOr<Image> decoded = decode_image(set_.texture(texture)); decoded.ok()) {
        entry->second = std::make_shared<const Image>(*std::move(decoded));
      } else {
        report_.warn("a texture is left out: " + std::string(decoded.status().message()));
      }
    }
    return entry->second;
  }

  Sources sources_;
  MaterialSet set_;
  Report& report_;
  std::map<std::size_t, std::shared_ptr<const Image>> images_;
};

detail::MaterialNeeds needs_of(const Material& material, std::size_t position,
                               const Sources& sources) {
  detail::MaterialNeeds needs;
  const Field source = sources.of(position);
  const std::vector<Material::Map> maps = maps_in_force(material);
  for (const Material::Map& map : maps) {
    needs.textures.emplace_back(map.texture, map.uv_set);
  }
  for (const Field& reference : sources.references(position)) {
    const bool is_replaced = std::ranges::any_of(maps, [&](const Material::Map& map) {
      const bool has_place = map.slot != MapSlot::height || source["extras"].is_object();
      const Field taken = has_place ? reference_in(source, map.slot) : Field();
      return taken && &taken.json() == &reference.json();
    });
    if (const auto image = sources.image_of(reference); image && !is_replaced) {
      needs.textures.emplace_back(*image, uv_set_of(reference));
    }
  }
  const auto add = [&](std::optional<std::size_t> texture) {
    if (texture &&
        std::ranges::none_of(needs.textures, [&](auto each) { return each.first == texture; })) {
      needs.textures.emplace_back(*texture, 0);
    }
  };
  std::ranges::for_each(kTextureSlots,
                        [&](const TextureSlot& slot) { add(material.*slot.texture); });
  std::ranges::for_each(material.mtl_statements, add, &MtlStatement::texture);
  for (const auto& [name, extension] : source["extensions"].members()) {
    if (name != kUnlit && name != kEmissiveStrength) {
      needs.extensions.emplace_back(name);
    }
  }
  return needs;
}

}  // namespace
}  // namespace io::gltf

absl::StatusOr<std::vector<MaterialLook>> looks_of(const Asset& asset,
                                                   std::span<const MaterialLook::Slot> slots,
                                                   Report* report) {
  try {
    std::vector<MaterialLook> looks;
    for (const detail::MaterialNeeds& needs : detail::needs_of_materials(asset)) {
      if (std::ranges::any_of(needs.textures,
                              [&](auto each) { return each.first >= asset.textures.size(); })) {
        return absl::InvalidArgumentError("a material refers to a texture that the asset lacks");
      }
    }
    Report unread;
    io::gltf::LookReader reader(asset, report != nullptr ? *report : unread);
    while (looks.size() < asset.materials.size()) {
      looks.push_back(reader.read(looks.size(), slots));
    }
    return looks;
  } catch (const io::BadInput& fault) {
    return absl::InvalidArgumentError(fault.what());
  }
}

std::vector<detail::MaterialNeeds> detail::needs_of_materials(const Asset& asset) {
  const io::gltf::Sources sources(asset);
  std::vector<detail::MaterialNeeds> all;
  all.reserve(asset.materials.size());
  for (const Material& material : asset.materials) {
    all.push_back(io::gltf::needs_of(material, all.size(), sources));
  }
  return all;
}

}  // namespace arris
