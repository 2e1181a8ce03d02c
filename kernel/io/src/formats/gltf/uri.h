#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/gltf/json.h"

namespace arris::io::gltf {

/// The bytes of a `data:` URI; nothing for any other.
std::optional<std::string> embedded_bytes(const Field& uri);

/// The path that a URI names; nothing if it has a scheme or a host, as those are never fetched.
std::optional<std::string> local_path(const Field& uri);

/// A relative path, with forward slashes, as a URI.
std::string to_uri(std::string_view path);

/// A `data:` URI.
std::string to_data_uri(std::string_view mime_type, std::string_view bytes);

}  // namespace arris::io::gltf
