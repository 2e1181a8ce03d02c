#pragma once

#include <arris/io/asset.h>
#include <arris/status.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "formats/format.h"

namespace arris::io {

/// The encoded image. Fails, naming the file, if that is missing or off limits.
absl::StatusOr<std::string> texture_bytes(const Texture& texture);

/// "image/png", "image/jpeg", "image/webp" or "image/ktx2", by the first bytes; otherwise empty.
std::string_view mime_type_of(std::string_view bytes);

/// Makes a texture reachable from the target's folder, and returns its path from there, with
/// forward slashes and no escapes. A file already in or below that folder stays where it is. Other
/// images are written into it under a name that ends in a hash of their bytes, so that outputs
/// share equal textures and never replace different ones. A file that cannot be opened is referred
/// to where it is, with a warning.
absl::StatusOr<std::string> place_texture(const Texture& texture, const Target& target);

}  // namespace arris::io
