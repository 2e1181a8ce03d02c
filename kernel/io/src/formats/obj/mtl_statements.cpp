#include "formats/obj/mtl_statements.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/block_output.h"
#include "text/numbers.h"
#include "text/words.h"

namespace arris::io {
namespace {

/// Takes the first word, and the blanks after it, off some text.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t", word.size())));
  return word;
}

float as_share(float value) { return std::clamp(value, 0.0F, 1.0F); }

std::optional<std::size_t> texture_of(const MtlStatement* map) {
  return map != nullptr ? map->texture : std::nullopt;
}

/// MTL began with "bump" for heights. Blender writes its normal maps so, always with a strength.
const MtlStatement* find_normal_map(const Statements& statements) {
  const MtlStatement* const bump = find_statement(statements, {"map_Bump", "bump"});
  const MtlStatement* const norm = find_statement(statements, {"norm"});
  return norm == nullptr && bump != nullptr && !option_of(*bump, "-bm").empty() ? bump : norm;
}

/// Some exporters write "Tr" for "d", and nobody means a material to be invisible by it.
bool has_inverted_tr(const Statements& statements) {
  return !numbers_of(statements, "d") && numbers_of(statements, "Tr").value_or(Vec3f{}).x >= 1;
}

float metallic_of(const Statements& statements) {
  // The illumination models 3 to 8 reflect, and Blender keeps the amount in the ambient colour.
  const float model = numbers_of(statements, "illum").value_or(Vec3f{}).x;
  const Vec3f ambient =
      model >= 3 && model <= 8 ? numbers_of(statements, "Ka").value_or(Vec3f{}) : Vec3f{};
  const std::optional<Vec3f> given = numbers_of(statements, "Pm");
  return as_share(given ? given->x : (ambient.x + ambient.y + ambient.z) / 3);
}

class StatementEditor {
 public:
  explicit StatementEditor(Statements& statements) : statements_(statements) {}

  void remove(std::string_view keyword) const {
    std::erase_if(statements_,
                  [&](const MtlStatement& s) { return same_word(s.keyword, keyword); });
  }
  template <class Value>
  void set(std::string_view keyword, Value value) const {
    remove(keyword);
    Block text;
    statements_.push_back({std::string(keyword), std::string((text << value).view())});
  }
  void set_map(std::string_view keyword, std::optional<std::size_t> texture,
               const std::string& options = {}) const {
    remove(keyword);
    if (texture) {
      statements_.push_back({std::string(keyword), options, texture});
    }
  }

 private:
  Statements& statements_;
};

void set_maps(const Material& material, Statements& statements) {
  const StatementEditor edit(statements);
  const Material implied = implied_by(statements);
  if (material.base_color_texture != implied.base_color_texture) {
    edit.set_map("map_Kd", material.base_color_texture);
  }
  // A map with no factor would be read as shining fully.
  if (const auto shining = material.emissive != Vec3f{} ? material.emissive_texture : std::nullopt;
      shining != implied.emissive_texture) {
    edit.set_map("map_Ke", shining);
  }
  if (material.normal_texture != implied.normal_texture) {
    edit.remove("norm");
    edit.remove("bump");
    edit.set_map("map_Bump", material.normal_texture, "-bm 1");
  } else if (const MtlStatement* const norm = find_normal_map(statements);
             norm != nullptr && find_statement(statements, {"map_Bump", "bump"}) == nullptr) {
    edit.set_map("map_Bump", norm->texture,
                 (option_of(*norm, "-bm").empty() ? "-bm 1 " : "") + norm->arguments);
  }
}

void set_numbers(const Material& material, bool is_fresh, Statements& statements) {
  const StatementEditor edit(statements);
  const Material implied = implied_by(statements);
  const Vec4f color = material.base_color;
  if (is_fresh || color.xyz() != implied.base_color.xyz()) {
    // Pure black under a map would be read as white.
    const bool is_mistakable = color.xyz() == Vec3f{} && material.base_color_texture;
    edit.set("Kd", is_mistakable ? Vec3f{1e-6F, 1e-6F, 1e-6F} : color.xyz());
  }
  if (color.w != implied.base_color.w) {
    edit.remove("Tr");
  }
  // Blender ignores "Tr".
  if (color.w != implied.base_color.w || (color.w != 1 && !numbers_of(statements, "d"))) {
    edit.set("d", color.w);
  }
  if (material.emissive != implied.emissive) {
    edit.set("Ke", material.emissive);
  }
  if (material.metallic != implied.metallic) {
    edit.set("Pm", material.metallic);
  }
  if (material.roughness != implied.roughness) {
    edit.set("Pr", material.roughness);
    edit.set("Ns", 1000 * (1 - material.roughness) * (1 - material.roughness));
  }
  if (is_fresh) {
    edit.set("Ks", Vec3f{0.5F, 0.5F, 0.5F});
  }
}

}  // namespace

bool names_an_image(std::string_view keyword) {
  const std::string word = lower_case(keyword);
  return word.starts_with("map_") || word == "bump" || word == "disp" || word == "decal" ||
         word == "refl" || word == "norm";
}

std::string_view file_name_in(std::string_view arguments) {
  static constexpr std::array<std::string_view, 10> kOneValue = {
      "-blendu", "-blendv",     "-bm",      "-boost",  "-cc",
      "-clamp",  "-colorspace", "-imfchan", "-texres", "-type"};
  for (;;) {
    std::string_view rest = arguments;
    const std::string option = lower_case(take_word(rest));
    if (std::find(kOneValue.begin(), kOneValue.end(), option) != kOneValue.end()) {
      take_word(rest);
    } else if (option == "-o" || option == "-s" || option == "-t" || option == "-mm") {
      std::string_view ahead = rest;
      for (int most = option == "-mm" ? 2 : 3; most > 0 && to_number(take_word(ahead)); --most) {
        rest = ahead;
      }
    } else {
      return arguments;
    }
    arguments = rest;
  }
}

std::string_view option_of(const MtlStatement& map, std::string_view option, std::size_t n) {
  for (std::string_view rest = map.arguments; !rest.empty();) {
    if (same_word(take_word(rest), option)) {
      for (; n > 0; --n) {
        take_word(rest);
      }
      return take_word(rest);
    }
  }
  return {};
}

bool clamps(const MtlStatement& map) { return same_word(option_of(map, "-clamp"), "on"); }

std::optional<Vec3f> numbers_in(std::string_view arguments) {
  constexpr double kLargest = 1e30;
  Vec3f numbers;
  for (int i = 0; i < 3; ++i) {
    if (i == 1 && arguments.empty()) {
      return Vec3f{numbers.x, numbers.x, numbers.x};
    }
    const std::optional<double> number = to_number(take_word(arguments));
    if (!number || !(std::abs(*number) < kLargest)) {
      return std::nullopt;
    }
    numbers[i] = static_cast<float>(*number);
  }
  return numbers;
}

std::optional<Vec3f> numbers_of(const Statements& statements, std::string_view keyword) {
  const MtlStatement* const statement = find_statement(statements, {keyword});
  return statement != nullptr ? numbers_in(statement->arguments) : std::nullopt;
}

const MtlStatement* find_statement(const Statements& statements,
                                   std::initializer_list<std::string_view> keywords) {
  for (const std::string_view keyword : keywords) {
    const auto last =
        std::find_if(statements.rbegin(), statements.rend(),
                     [&](const MtlStatement& s) { return same_word(s.keyword, keyword); });
    if (last != statements.rend()) {
      return &*last;
    }
  }
  return nullptr;
}

Material implied_by(const Statements& statements) {
  constexpr Vec3f kWhite = {1, 1, 1};
  const auto numbers = [&](std::string_view keyword) { return numbers_of(statements, keyword); };
  Material material;
  material.base_color_texture = texture_of(find_statement(statements, {"map_Kd"}));
  material.emissive_texture = texture_of(find_statement(statements, {"map_Ke"}));
  material.normal_texture = texture_of(find_normal_map(statements));
  // Exporters write black where a map takes the colour's place.
  const auto factor = [&](Vec3f color, bool has_map) {
    return has_map && color == Vec3f{} ? kWhite : color;
  };
  const Vec3f color =
      factor(numbers("Kd").value_or(kWhite), material.base_color_texture.has_value());
  const float clearness = has_inverted_tr(statements) ? 0 : numbers("Tr").value_or(Vec3f{}).x;
  material.base_color = {color.x, color.y, color.z,
                         as_share(numbers("d") ? numbers("d")->x : 1 - clearness)};
  material.emissive =
      factor(numbers("Ke").value_or(Vec3f{}), material.emissive_texture.has_value());
  material.metallic = metallic_of(statements);
  // Blender writes Ns = 1000 (1 - roughness)^2.
  material.roughness = numbers("Pr")
                           ? as_share(numbers("Pr")->x)
                           : 1 - std::sqrt(as_share(numbers("Ns").value_or(Vec3f{}).x / 1000));
  return material;
}

std::vector<std::string> remarks_on(const Statements& statements) {
  std::vector<std::string> remarks;
  for (const char* keyword : {"Kd", "Ke", "d", "Tr", "Pm", "Pr", "Ns"}) {
    if (const MtlStatement* const s = find_statement(statements, {keyword});
        s != nullptr && !numbers_in(s->arguments)) {
      remarks.push_back(excerpt(s->keyword + " " + s->arguments) +
                        " is not plain numbers, so only OBJ output will have it");
    }
  }
  if (has_inverted_tr(statements)) {
    remarks.emplace_back(
        R"("Tr 1" is taken as opaque, as its exporters mean it; write "d 0" to make it invisible)");
  }
  return remarks;
}

Statements statements_for(const Material& material) {
  Statements statements = material.mtl_statements;
  // Other programs take a missing Kd for grey or black, so only a file's own silence is kept.
  const bool is_fresh =
      std::ranges::all_of(statements, [](const MtlStatement& s) { return s.texture.has_value(); });
  set_maps(material, statements);
  set_numbers(material, is_fresh, statements);
  if (is_fresh) {  // Numbers come before maps, by custom.
    std::ranges::rotate(statements, std::ranges::find_if(statements, [](const MtlStatement& s) {
                          return !s.texture;
                        }));
  }
  return statements;
}

}  // namespace arris::io
