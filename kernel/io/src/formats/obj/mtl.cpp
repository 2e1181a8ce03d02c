#include "formats/obj/mtl.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <arris/detail/paths.h>

#include <algorithm>
#include <map>
#include <optional>

#include "files/input_files.h"
#include "files/textures.h"
#include "formats/block_output.h"
#include "formats/file_values.h"
#include "formats/gltf/gltf.h"
#include "formats/losses.h"
#include "formats/obj/mtl_statements.h"
#include "text/encoding.h"
#include "text/text_scanner.h"
#include "text/words.h"

namespace arris::io {
namespace {

/// Brings the colours of a library that counts them to 255 into 0 to 1, and says whether it does.
bool scale_byte_colors(std::span<Material> materials) {
  bool has_bytes = false;
  for (const std::string_view keyword : {"Kd", "Ka", "Ks"}) {
    if (std::ranges::none_of(materials, [&](const Material& material) {
          const Vec3f color = numbers_of(material.mtl_statements, keyword).value_or(Vec3f{});
          return std::max({color.x, color.y, color.z}) >= kLeastByteColor;
        })) {
      continue;
    }
    has_bytes = true;
    for (Material& material : materials) {
      for (MtlStatement& statement : material.mtl_statements) {
        if (const auto color = numbers_in(statement.arguments);
            color && same_word(statement.keyword, keyword)) {
          Block text;
          statement.arguments = (text << *color / 255.0F).view();
        }
      }
    }
  }
  return has_bytes;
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
  const std::string prefix = excerpt(detail::as_text(found.path.filename())) + ": ";
  const absl::StatusOr<FileBytes> file = FileBytes::read(found.path);
  if (!file.ok()) {
    companions_.warn(prefix + std::string(file.status().message()));
    return;
  }
  const std::size_t first = asset_.materials.size();
  try {
    parse(file->view(), found.path, prefix);
  } catch (const BadInput& fault) {
    companions_.warn(prefix + fault.what());
  }
  const std::span<Material> materials = std::span(asset_.materials).subspan(first);
  if (scale_byte_colors(materials)) {
    companions_.warn(prefix + "its colours are taken to run to 255");
  }
  for (Material& material : materials) {
    for (const std::string& remark : remarks_on(material.mtl_statements)) {
      companions_.warn(std::string(prefix)
                           .append("in material " + excerpt(material.name) + ", ")
                           .append(remark));
    }
    Material whole = implied_by(material.mtl_statements);
    whole.name = std::move(material.name);
    whole.mtl_statements = std::move(material.mtl_statements);
    material = std::move(whole);
  }
}

void MtlReader::parse(std::string_view bytes, const std::filesystem::path& path,
                      const std::string& prefix) {
  FileBytes decoded;
  Report ending;
  TextScanner text(without_end_marks(without_byte_order_mark(bytes, decoded), decoded, ending));
  std::size_t odd_lines = 0;
  std::size_t first_odd = 0;
  const std::size_t first = asset_.materials.size();
  while (text.more_in_file()) {
    const std::size_t start = text.offset();
    MtlStatement statement;
    statement.keyword = text.word();
    statement.arguments = text.name();
    if (same_word(statement.keyword, "newmtl")) {
      asset_.materials.push_back({.name = std::move(statement.arguments)});
      continue;
    }
    const auto is_keyword_letter = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
    if (asset_.materials.size() == first ||
        !std::ranges::all_of(statement.keyword, is_keyword_letter)) {
      first_odd = odd_lines++ == 0 ? start : first_odd;
      continue;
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
  if (odd_lines != 0) {
    ending.warn("skipped " + count_of(odd_lines, "line") + " that no material can have, from " +
                text.line_at(first_odd));
  }
  for (const std::string& warning : ending.warnings) {
    companions_.warn(prefix + warning);
  }
}

absl::StatusOr<std::string> format_mtl(const Asset& asset, const std::vector<std::string>& names,
                                       const Target& target) {
  const MaterialSet set = materials_for_mtl(asset, target.losses);
  std::map<std::size_t, std::optional<std::string>> placed;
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
    for (const MtlStatement& statement : set.materials[i].mtl_statements) {
      out << one_line(statement.keyword + " " + statement.arguments);
      if (statement.texture) {
        std::optional<std::string>& path = placed[*statement.texture];
        if (!path) {
          ARRIS_ASSIGN(path, place_texture(set.texture(*statement.texture), target));
        }
        out << (path->starts_with('-') ? " ./" : " ") << single_line(*path);
      }
      out << '\n';
    }
  }
  return std::string(out.view());
}

}  // namespace arris::io
