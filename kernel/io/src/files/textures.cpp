#include "files/textures.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <arris/detail/paths.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <system_error>

#include "files/companion_output.h"
#include "files/input_files.h"
#include "files/input_limits.h"

namespace arris::io {
namespace fs = std::filesystem;
namespace {

std::string extension_for(const Texture& texture, std::string_view bytes) {
  if (texture.file.has_extension()) {
    return detail::as_text(texture.file.extension());
  }
  std::string_view type = mime_type_of(bytes);
  type = type.empty() ? texture.mime_type : type;
  if (type == "image/jpeg") {
    return ".jpg";
  }
  return type.starts_with("image/") ? "." + std::string(type.substr(6, 16)) : ".bin";
}

/// A name that no format, shell or URI needs to escape, and that only these bytes get.
std::string name_for_copy(const Texture& texture, std::string_view bytes) {
  constexpr std::size_t kLongestStem = 100;
  std::string name =
      detail::as_text((texture.file.empty() ? detail::as_path(texture.name) : texture.file).stem());
  name = name.empty() ? "texture" : name.substr(0, kLongestStem);
  const std::string hash =
      absl::StrFormat("-%08x", static_cast<std::uint32_t>(std::hash<std::string_view>{}(bytes)));
  name += (name.ends_with(hash) ? "" : hash) + extension_for(texture, bytes);
  std::replace_if(
      name.begin(), name.end(),
      [](char c) { return !absl::ascii_isalnum(c) && c != '-' && c != '.'; }, '_');
  name[0] = absl::ascii_isalnum(name[0]) ? name[0] : '_';
  return name;
}

bool is_plain_line(const std::string& path) {
  return std::none_of(path.begin(), path.end(), [](char c) {
    return absl::ascii_iscntrl(c) || c == '#' || c == '\\' || c == '"';
  });
}

}  // namespace

absl::StatusOr<std::string> texture_bytes(const Texture& texture) {
  if (texture.file.empty()) {
    return std::string(reinterpret_cast<const char*>(texture.bytes.data()), texture.bytes.size());
  }
  if (texture.off_limits) {
    return in_file(texture.file,
                   absl::PermissionDeniedError("not opened, as it is outside its asset's folder"));
  }
  return read_file(texture.file);
}

std::string_view mime_type_of(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG\r\n\x1A\n")) {
    return "image/png";
  }
  if (bytes.starts_with("\xFF\xD8\xFF")) {
    return "image/jpeg";
  }
  if (bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP") {
    return "image/webp";
  }
  return bytes.starts_with("\xABKTX 20\xBB") ? "image/ktx2" : "";
}

absl::StatusOr<std::string> place_texture(const Texture& texture, const Target& target) {
  const fs::path folder = folder_of(target.path);
  std::string relative;
  if (!texture.file.empty()) {
    // Nothing leads from one drive to another but the whole path.
    const fs::path whole = folder_of(texture.file) / texture.file.filename();
    const std::u8string text = whole.lexically_proximate(folder).generic_u8string();
    relative.assign(text.begin(), text.end());
    std::error_code ignored;
    if (is_inside(texture.file, folder) && is_plain_line(relative) &&
        fs::is_regular_file(texture.file, ignored)) {
      return relative;
    }
  }
  absl::StatusOr<std::string> bytes = texture_bytes(texture);
  if (!bytes.ok()) {
    target.report.warn(target.report.warnings.size() < kMostWarnings
                           ? "a texture is referred to where it is, not copied: " +
                                 std::string(bytes.status().message())
                           : "further textures are not copied");
    return relative;
  }
  const fs::path name = name_for_copy(texture, *bytes);
  ARRIS_ASSIGN(CompanionFile copy,
               add_companion(detail::as_text(name.stem()), detail::as_text(name.extension()),
                             *std::move(bytes), target));
  return std::move(copy.name);
}

}  // namespace arris::io
