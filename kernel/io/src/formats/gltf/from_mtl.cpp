#include "formats/gltf/from_mtl.h"

#include <arris/io/files.h>

#include <algorithm>
#include <cmath>

#include "formats/gltf/read_material.h"
#include "formats/losses.h"
#include "formats/obj/mtl_statements.h"
#include "text/words.h"

namespace arris::io::gltf {
namespace {

using Maybe = MaterialSet::Maybe;

Maybe map_of(const Material& material, std::initializer_list<std::string_view> keywords) {
  const MtlStatement* const map = find_statement(material.mtl_statements, keywords);
  return map != nullptr ? map->texture : std::nullopt;
}

/// Whether some pixel passes a test; false for a texture that cannot be decoded.
template <class Test>
bool has_pixel(const Texture& texture, const Test& test) {
  const absl::StatusOr<Image> image = decode_image(texture);
  for (std::size_t n = 0; image.ok() && n < image->width * image->height; ++n) {
    if (test(image->pixel(n % image->width, n / image->width))) {
      return true;
    }
  }
  return false;
}

void pack_opacity(Material& material, MaterialSet& set) {
  const Maybe opacity = map_of(material, {"map_d"});
  if (!opacity || opacity == material.base_color_texture) {
    return;
  }
  const bool has_alpha = has_pixel(set.texture(*opacity), [](Vec4f pixel) { return pixel.w < 1; });
  const Maybe packed =
      set.make(material.base_color_texture, opacity, 4, "with_alpha", [&](Vec4f color, Vec4f mask) {
        return Vec4f{color.x, color.y, color.z, has_alpha ? mask.w : mask.x};
      });
  if (!packed) {
    return;
  }
  const std::string options =
      find_statement(material.mtl_statements, {"map_Kd", "map_d"})->arguments;
  std::erase_if(material.mtl_statements, [](const MtlStatement& s) {
    return same_word(s.keyword, "map_Kd") || same_word(s.keyword, "map_d");
  });
  material.mtl_statements.push_back({"map_Kd", options, packed});
  material.mtl_statements.push_back({"map_d", options, packed});
  material.base_color_texture = packed;
}

void pack_roughness_and_metal(Material& material, MaterialSet& set) {
  const std::initializer_list<std::string_view> keywords = {"map_Pr", "map_Ns", "map_Pm",
                                                            "map_refl"};
  const Maybe roughness = map_of(material, {"map_Pr", "map_Ns"});
  const Maybe metallic = map_of(material, {"map_Pm", "map_refl"});
  const Maybe packed = roughness || metallic
                           ? set.make(roughness, metallic, 3, "packed",
                                      [](Vec4f r, Vec4f m) { return Vec4f{1, r.x, m.x}; })
                           : std::nullopt;
  if (!packed) {
    return;
  }
  const std::string options = find_statement(material.mtl_statements, keywords)->arguments;
  std::erase_if(material.mtl_statements, [&](const MtlStatement& s) {
    return std::ranges::any_of(
        keywords, [&](std::string_view keyword) { return same_word(s.keyword, keyword); });
  });
  material.mtl_statements.push_back({std::string(kPackedMap), options, packed});
  // A map takes the place of its factor.
  material.roughness = roughness ? 1 : material.roughness;
  material.metallic = metallic ? 1 : material.metallic;
}

/// A bump map with no strength may hold heights or normals. Heights are grey.
void find_normals_among_bumps(Material& material, const MaterialSet& set) {
  const MtlStatement* const bump = find_statement(material.mtl_statements, {"map_Bump", "bump"});
  const auto is_blue = [](Vec4f pixel) { return pixel.z > std::max(pixel.x, pixel.y) + 0.25F; };
  if (!material.normal_texture && bump != nullptr && bump->texture &&
      option_of(*bump, "-bm").empty() && has_pixel(set.texture(*bump->texture), is_blue)) {
    material.normal_texture = bump->texture;
  }
}

void add_mtl_losses(const Material& material, Losses& losses) {
  for (const MtlStatement& statement : material.mtl_statements) {
    const auto is = [&](std::string_view keyword) { return same_word(statement.keyword, keyword); };
    const bool is_held =
        is("map_Kd") || is("map_Ke") || is("norm") || is("map_ao") || is(kPackedMap) ||
        (is("map_d") && has_color_alpha(material)) ||
        ((is("map_Bump") || is("bump")) && statement.texture == material.normal_texture);
    const Vec3f numbers = numbers_in(statement.arguments).value_or(Vec3f{});
    if (statement.texture && !is_held) {
      losses.add(statement.keyword + " textures");
    } else if (is("Ks") && (numbers.x != numbers.y || numbers.y != numbers.z)) {
      losses.add("the hue of specular colours");
    } else if (is("aniso") && numbers.x != 0) {
      losses.add("anisotropy");
    }
  }
}

}  // namespace

MaterialSet materials_for_gltf(const Asset& asset) {
  MaterialSet set(asset);
  for (Material& material : set.materials) {
    pack_opacity(material, set);
    pack_roughness_and_metal(material, set);
    find_normals_among_bumps(material, set);
  }
  return set;
}

const MtlStatement* statement_for(const Material& material, MapSlot slot) {
  const MtlStatement* const map =
      find_statement(material.mtl_statements, {slot == MapSlot::occlusion ? "map_ao" : kPackedMap});
  return map != nullptr && map->texture ? map : nullptr;
}

bool has_color_alpha(const Material& material) {
  return material.base_color_texture && map_of(material, {"map_d"}) == material.base_color_texture;
}

void write_mtl_factors(const Material& material, const Slot& out, const Slot& root,
                       Losses& losses) {
  // Elsewhere "Tf" is a filter, which exporters set to white on anything.
  const bool is_physical =
      find_statement(material.mtl_statements, {"Pr", "Pm", "Pc", "Ps"}) != nullptr;
  for (const MtlFactor& factor : kMtlFactors) {
    const std::optional<Vec3f> numbers = numbers_of(material.mtl_statements, factor.keyword);
    if (!numbers || (factor.keyword == "Tf" && !is_physical) ||
        (factor.keyword == "Pcr" && !out["extensions"][factor.extension].field())) {
      continue;
    }
    constexpr double kDigits = 1e6;
    const double mean =
        std::round(kDigits * factor.unit * (double{numbers->x} + numbers->y + numbers->z) / 3) /
        kDigits;
    const double value =
        factor.keyword == "Ni" ? (mean >= 1 ? mean : factor.usual) : std::clamp(mean, 0.0, 1.0);
    if (value != factor.usual) {
      const Slot member = out["extensions"][factor.extension][factor.member];
      factor.is_color ? member.set_numbers(std::array{value, value, value})
                      : member.set_number(value);
      declare_extension(root, factor.extension);
    }
  }
  add_mtl_losses(material, losses);
}

}  // namespace arris::io::gltf
