#include <arris/detail/paths.h>
#include <arris/io/files.h>

#include <algorithm>
#include <new>

#include "files/image_codecs.h"
#include "files/input_files.h"
#include "files/input_limits.h"
#include "files/textures.h"

namespace arris {
namespace {

/// Deflate shrinks data about a thousandfold at best, and a byte holds at most eight pixels.
constexpr std::size_t kMostPixelsPerByte = 8 * 1032;

absl::Status check_size(std::size_t width, std::size_t height) {
  if (std::max(width, height) > io::kMaxImageSide || width * height > io::kMaxImagePixels) {
    return absl::ResourceExhaustedError("an image of " + std::to_string(width) + " by " +
                                        std::to_string(height) + " pixels is past the limit of " +
                                        std::to_string(io::kMaxImageSide) + " a side and " +
                                        std::to_string(io::kMaxImagePixels) + " in all");
  }
  return absl::OkStatus();
}

absl::StatusOr<Image> decode(std::string_view bytes) {
  const auto check = [&](std::size_t width, std::size_t height) -> absl::Status {
    ARRIS_TRY(check_size(width, height));
    return width * height > kMostPixelsPerByte * bytes.size()
               ? absl::DataLossError("the image claims more pixels than its bytes can hold")
               : absl::OkStatus();
  };
  try {
    // WebP holds a flat image of any size in a few bytes.
    if (io::mime_type_of(bytes) == "image/webp") {
      return io::decode_webp(bytes, check_size);
    }
    return io::is_netpbm(bytes) ? io::decode_netpbm(bytes, check)
                                : io::decode_with_stb(bytes, check);
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("not enough memory for the image");
  }
}

absl::StatusOr<Texture> encode(const Image& image, decltype(io::encode_with_stb)& codec) {
  ARRIS_TRY(check_size(image.width, image.height));
  if (!image.is_valid()) {
    return absl::InvalidArgumentError("the image is empty, or its samples do not match its size");
  }
  Texture texture{.mime_type = "image/png"};
  ARRIS_ASSIGN(texture.bytes, codec(image));
  return texture;
}

}  // namespace

absl::StatusOr<Image> read_image(const std::filesystem::path& path) {
  ARRIS_ASSIGN(const std::string bytes, read_file(path));
  absl::StatusOr<Image> image = decode(bytes);
  ARRIS_TRY(io::in_file(path, image.status()));
  return image;
}

absl::StatusOr<Image> decode_image(const Texture& texture) {
  ARRIS_ASSIGN(const std::string bytes, io::texture_bytes(texture));
  absl::StatusOr<Image> image = decode(bytes);
  ARRIS_TRY(
      io::in_file(texture.file.empty() ? detail::as_path("texture " + texture.name) : texture.file,
                  image.status()));
  return image;
}

absl::StatusOr<Texture> encode_png(const Image& image) {
  return encode(image, io::encode_with_stb);
}

absl::StatusOr<Texture> encode_height_png(const Image& image) {
  return image.channels == 1 ? encode(image, io::encode_grey16_with_stb)
                             : absl::InvalidArgumentError("a height map has one channel");
}

absl::Status write_png(const Image& image, const std::filesystem::path& path) {
  const absl::StatusOr<Texture> png = encode_png(image);
  ARRIS_TRY(io::in_file(path, png.status()));
  return write_file({reinterpret_cast<const char*>(png->bytes.data()), png->bytes.size()}, path);
}

}  // namespace arris
