#include "formats/obj/mtl.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "files/input_files.h"
#include "files/textures.h"
#include "formats/block_output.h"
#include "formats/losses.h"
#include "text/encoding.h"
#include "text/numbers.h"
#include "text/text_scanner.h"
#include "text/words.h"

namespace arris::io {
namespace {

bool names_an_image(std::string_view keyword) {
  const std::string word = lower_case(keyword);
  return word.starts_with("map_") || word == "bump" || word == "disp" || word == "decal" ||
         word == "refl" || word == "norm";
}

/// Takes the first word, and the blanks after it, off some text.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t", word.size())));
  return word;
}

/// What is left of a map's arguments after options such as "-s 2 2 -clamp on".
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

/// One number, which stands for all three, or three.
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

/// The fields that a material's statements give it. Adds to `unclear` the statements that should
/// have given one, but hold no plain numbers.
Material implied_by(const std::vector<MtlStatement>& statements,
                    std::vector<const MtlStatement*>* unclear = nullptr) {
  Material material;
  std::optional<Vec3f> diffuse, emissive, opacity, transparency, metallic, roughness, shininess;
  const std::array<std::pair<std::string_view, std::optional<Vec3f>*>, 7> fields = {{
      {"Kd", &diffuse},
      {"Ke", &emissive},
      {"d", &opacity},
      {"Tr", &transparency},
      {"Pm", &metallic},
      {"Pr", &roughness},
      {"Ns", &shininess},
  }};
  for (const MtlStatement& statement : statements) {
    for (const auto& [keyword, field] : fields) {
      if (same_word(statement.keyword, keyword)) {
        *field = numbers_in(statement.arguments);
        if (!*field && unclear != nullptr) {
          unclear->push_back(&statement);
        }
      }
    }
    if (same_word(statement.keyword, "map_Kd")) {
      material.base_color_texture = statement.texture;
    } else if (same_word(statement.keyword, "map_Ke")) {
      material.emissive_texture = statement.texture;
    } else if (same_word(statement.keyword, "norm")) {
      material.normal_texture = statement.texture;
    }
  }
  const auto share = [](float value) { return std::clamp(value, 0.0F, 1.0F); };
  const Vec3f color = diffuse.value_or(Vec3f{1, 1, 1});
  const float alpha = opacity ? opacity->x : 1 - transparency.value_or(Vec3f{}).x;
  material.base_color = {color.x, color.y, color.z, share(alpha)};
  material.emissive = emissive.value_or(Vec3f{});
  material.metallic = share(metallic.value_or(Vec3f{}).x);
  // Blender writes Ns = 1000 (1 - roughness)^2.
  material.roughness =
      roughness ? share(roughness->x) : 1 - std::sqrt(share(shininess.value_or(Vec3f{}).x / 1000));
  return material;
}

/// A material's statements, changed wherever its fields say something else.
std::vector<MtlStatement> statements_for(const Material& material) {
  std::vector<MtlStatement> statements = material.mtl_statements;
  const Material implied = implied_by(statements);
  const auto remove = [&](std::string_view keyword) {
    std::erase_if(statements, [&](const MtlStatement& s) { return same_word(s.keyword, keyword); });
  };
  const auto set = [&](std::string_view keyword, auto value, bool is_needed) {
    if (is_needed) {
      remove(keyword);
      Block text;
      statements.push_back({std::string(keyword), std::string((text << value).view())});
    }
  };
  const auto set_map = [&](std::string_view keyword, auto field) {
    if (material.*field != implied.*field) {
      remove(keyword);
      if (material.*field) {
        statements.push_back({std::string(keyword), "", material.*field});
      }
    }
  };
  // Other programs take a missing Kd for grey or black, so only a file's own silence is kept.
  const bool has_only_maps = std::all_of(statements.begin(), statements.end(),
                                         [](const MtlStatement& s) { return s.texture; });
  const Vec4f color = material.base_color;
  set("Kd", color.xyz(), has_only_maps || color.xyz() != implied.base_color.xyz());
  if (color.w != implied.base_color.w) {
    remove("Tr");
    set("d", color.w, true);
  }
  set("Ke", material.emissive, material.emissive != implied.emissive);
  set("Pm", material.metallic, material.metallic != implied.metallic);
  set("Pr", material.roughness, material.roughness != implied.roughness);
  set_map("map_Kd", &Material::base_color_texture);
  set_map("map_Ke", &Material::emissive_texture);
  set_map("norm", &Material::normal_texture);
  return statements;
}

}  // namespace

void MtlReader::read(const std::string& names) {
  // The line may name one file with spaces in it, or several files.
  const Companions::Found whole = companions_.find(names, companions_.folder());
  const std::vector<std::string> parts =
      absl::StrSplit(names, absl::ByAnyChar(" \t"), absl::SkipEmpty());
  const auto is_library = [](const std::string& part) {
    return lower_case(part).ends_with(".mtl");
  };
  if (whole.exists || !std::all_of(parts.begin(), parts.end(), is_library)) {
    read_library(whole, names);
    return;
  }
  for (const std::string& part : parts) {
    read_library(companions_.find(part, companions_.folder()), part);
  }
}

void MtlReader::read_library(const Companions::Found& found, std::string_view name) {
  if (!seen_.insert(found.path).second ||
      !companions_.check_usable(found, "material library", name)) {
    return;
  }
  const std::string prefix = excerpt(found.path.filename().string()) + ": ";
  const absl::StatusOr<FileBytes> file = FileBytes::read(found.path);
  if (!file.ok()) {
    companions_.warn(prefix + std::string(file.status().message()));
    return;
  }
  const std::size_t first = asset_.materials.size();
  try {
    parse(file->view(), found.path);
  } catch (const BadInput& fault) {
    companions_.warn(prefix + fault.what() + "; the rest of it is left out");
  }
  for (Material& material : std::span(asset_.materials).subspan(first)) {
    std::vector<const MtlStatement*> unclear;
    Material whole = implied_by(material.mtl_statements, &unclear);
    for (const MtlStatement* statement : unclear) {
      companions_.warn(prefix + excerpt(statement->keyword + " " + statement->arguments) +
                       " in material " + excerpt(material.name) +
                       " is not plain numbers, so only OBJ output will have it");
    }
    whole.name = std::move(material.name);
    whole.mtl_statements = std::move(material.mtl_statements);
    material = std::move(whole);
  }
}

void MtlReader::parse(std::string_view bytes, const std::filesystem::path& path) {
  FileBytes decoded;
  TextScanner text(without_byte_order_mark(bytes, decoded));
  const std::size_t first = asset_.materials.size();
  while (text.more_in_file()) {
    const TextScanner start = text;
    MtlStatement statement;
    statement.keyword = text.word();
    statement.arguments = text.name();
    if (same_word(statement.keyword, "newmtl")) {
      asset_.materials.push_back({.name = std::move(statement.arguments)});
      continue;
    }
    if (asset_.materials.size() == first) {
      start.fail_expecting("\"newmtl\"");
    }
    if (!std::all_of(statement.keyword.begin(), statement.keyword.end(), absl::ascii_isgraph)) {
      start.fail_expecting("an MTL statement");
    }
    if (names_an_image(statement.keyword) && !same_word(statement.keyword, "map_aat")) {
      const std::string_view file = file_name_in(statement.arguments);
      if (!file.empty()) {
        statement.texture = companions_.add_texture(file, path.parent_path(), asset_.textures);
        statement.arguments.resize(statement.arguments.size() - file.size());
        absl::StripTrailingAsciiWhitespace(&statement.arguments);
      }
    }
    asset_.materials.back().mtl_statements.push_back(std::move(statement));
  }
}

absl::StatusOr<std::string> format_mtl(const Asset& asset, const std::vector<std::string>& names,
                                       const Target& target) {
  std::vector<std::optional<std::string>> placed(asset.textures.size());
  const auto one_line = [](std::string text) {
    std::replace(text.begin(), text.end(), '\t', ' ');
    return single_line(text);
  };
  Block out;
  for (std::size_t i = 0; i < asset.materials.size(); ++i) {
    if (asset.materials[i].double_sided) {
      target.losses.add("double-sided materials");
    }
    out << (i == 0 ? "" : "\n") << "newmtl " << names[i] << '\n';
    for (const MtlStatement& statement : statements_for(asset.materials[i])) {
      out << one_line(statement.keyword + " " + statement.arguments);
      if (statement.texture) {
        std::optional<std::string>& path = placed[*statement.texture];
        if (!path) {
          ARRIS_ASSIGN(path, place_texture(asset.textures[*statement.texture], target));
        }
        out << (path->starts_with('-') ? " ./" : " ") << single_line(*path);
      }
      out << '\n';
    }
  }
  return std::string(out.view());
}

}  // namespace arris::io
