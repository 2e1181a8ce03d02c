#pragma once

#include <arris/image.h>
#include <arris/status.h>

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

namespace arris::io {

/// Judges an image's width and height before memory is allocated for it.
using SizeCheck = std::function<absl::Status(std::size_t, std::size_t)>;

absl::StatusOr<Image> decode_with_stb(std::string_view bytes, const SizeCheck& check);
/// An 8-bit PNG of a valid image.
absl::StatusOr<std::vector<std::byte>> encode_with_stb(const Image& image);

/// A 16-bit PNG of a valid image with one channel.
absl::StatusOr<std::vector<std::byte>> encode_grey16_with_stb(const Image& image);

absl::StatusOr<Image> decode_webp(std::string_view bytes, const SizeCheck& check);

/// Binary PGM and PPM, whose byte order and range stb gets wrong.
[[nodiscard]] bool is_netpbm(std::string_view bytes);
absl::StatusOr<Image> decode_netpbm(std::string_view bytes, const SizeCheck& check);

}  // namespace arris::io
