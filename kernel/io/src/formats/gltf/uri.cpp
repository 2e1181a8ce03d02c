#include "formats/gltf/uri.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <charconv>

namespace arris::io::gltf {
namespace {

absl::string_view text_of(const Field& field) { return {field.text().data(), field.text().size()}; }

std::string percent_decoded(absl::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '%' && i + 2 < text.size() && absl::ascii_isxdigit(text[i + 1]) &&
        absl::ascii_isxdigit(text[i + 2])) {
      unsigned char byte = 0;
      std::from_chars(text.data() + i + 1, text.data() + i + 3, byte, 16);
      bytes += static_cast<char>(byte);
      i += 2;
    } else {
      bytes += text[i];
    }
  }
  return bytes;
}

}  // namespace

std::optional<std::string> embedded_bytes(const Field& uri) {
  const absl::string_view text = text_of(uri);
  if (!absl::StartsWithIgnoreCase(text, "data:")) {
    return std::nullopt;
  }
  const std::size_t comma = text.find(',');
  std::string bytes;
  if (comma == absl::string_view::npos ||
      !absl::EndsWithIgnoreCase(text.substr(0, comma), ";base64") ||
      !absl::Base64Unescape(text.substr(comma + 1), &bytes)) {
    uri.refuse("is a data URI without valid base64");
  }
  return bytes;
}

std::optional<std::string> local_path(const Field& uri) {
  const absl::string_view text = text_of(uri);
  // A single letter before the colon is a Windows drive.
  const std::size_t mark = text.find_first_of(":/\\");
  const bool has_scheme = mark != absl::string_view::npos && mark > 1 && text[mark] == ':';
  if (has_scheme) {
    return std::nullopt;
  }
  std::string path = percent_decoded(text);
  if (path.find('\0') != std::string::npos) {
    uri.refuse("holds a zero byte");
  }
  std::replace(path.begin(), path.end(), '\\', '/');
  // However it is spelt, this names a host.
  return path.starts_with("//") ? std::nullopt : std::optional(std::move(path));
}

std::string to_uri(std::string_view path) {
  std::string uri;
  for (const char c : path) {
    if (absl::ascii_isalnum(c) || absl::StrContains("-._~/", c)) {
      uri += c;
    } else {
      absl::StrAppendFormat(&uri, "%%%02X", static_cast<unsigned char>(c));
    }
  }
  return uri;
}

std::string to_data_uri(std::string_view mime_type, std::string_view bytes) {
  return "data:" + std::string(mime_type) + ";base64," +
         absl::Base64Escape({bytes.data(), bytes.size()});
}

}  // namespace arris::io::gltf
