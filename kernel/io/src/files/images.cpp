#include <arris/io/files.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <memory>
#include <new>

#include "files/input_files.h"
#include "files/input_limits.h"
#include "files/textures.h"

namespace arris {
namespace {

/// Deflate shrinks data about a thousandfold at best, and a byte holds at most eight pixels.
constexpr std::size_t kMostPixelsPerByte = 8 * 1032;

/// Feeds stb, and notes if it wants more than there is: it would make up the missing pixels.
struct ImageStream {
  /// stb reads ahead by this much, and so runs off a shorter file while it tells the format.
  static constexpr int kReadAhead = 128;

  std::string_view rest;
  bool overrun = false;

  static int read(void* self, char* out, int wanted) {
    ImageStream& stream = *static_cast<ImageStream*>(self);
    const auto count = static_cast<int>(stream.rest.copy(out, wanted));
    stream.rest.remove_prefix(count);
    stream.overrun = stream.overrun || (count < wanted && (count == 0 || wanted != kReadAhead));
    return count;
  }
  static void skip(void* self, int count) {
    std::string_view& left = static_cast<ImageStream*>(self)->rest;
    left.remove_prefix(std::min<std::size_t>(count, left.size()));
  }
  static int at_end(void* self) { return static_cast<ImageStream*>(self)->rest.empty() ? 1 : 0; }
};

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
  int width = 0;
  int height = 0;
  int channels = 0;
  if (bytes.size() > INT_MAX ||
      stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(bytes.size()), &width, &height, &channels) == 0 ||
      width <= 0 || height == 0) {
    return absl::InvalidArgumentError("not a PNG, JPEG, TGA or BMP image that can be read");
  }
  // A BMP that starts at its top row has a negative height.
  const std::size_t rows = std::abs(std::int64_t{height});
  ARRIS_TRY(check_size(width, rows));
  if (width * rows > kMostPixelsPerByte * bytes.size()) {
    return absl::DataLossError("the image claims more pixels than its bytes can hold");
  }
  ImageStream stream{bytes};
  const stbi_io_callbacks callbacks{ImageStream::read, ImageStream::skip, ImageStream::at_end};
  const std::unique_ptr<stbi_us, void (*)(void*)> samples(
      stbi_load_16_from_callbacks(&callbacks, &stream, &width, &height, &channels, 0),
      stbi_image_free);
  if (!samples || (stream.overrun && bytes.size() > ImageStream::kReadAhead)) {
    return absl::DataLossError("the image is damaged or cut short");
  }
  Image image{static_cast<std::size_t>(width), static_cast<std::size_t>(height),
              static_cast<std::size_t>(channels)};
  try {
    image.samples.assign(samples.get(), samples.get() + image.width * image.height * channels);
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("not enough memory for the image");
  }
  return image;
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
  ARRIS_TRY(io::in_file(texture.file.empty() ? "texture " + texture.name : texture.file.string(),
                        image.status()));
  return image;
}

absl::StatusOr<Texture> encode_png(const Image& image) {
  ARRIS_TRY(check_size(image.width, image.height));
  if (!image.is_valid()) {
    return absl::InvalidArgumentError("the image is empty, or its samples do not match its size");
  }
  std::vector<unsigned char> bytes(image.samples.size());
  std::transform(image.samples.begin(), image.samples.end(), bytes.begin(),
                 [](std::uint16_t v) { return static_cast<unsigned char>((v + 128) / 257); });
  Texture texture{.mime_type = "image/png"};
  const auto keep = [](void* out, void* data, int size) {
    const auto* const first = static_cast<const std::byte*>(data);
    static_cast<Texture*>(out)->bytes.assign(first, first + size);
  };
  if (stbi_write_png_to_func(keep, &texture, static_cast<int>(image.width),
                             static_cast<int>(image.height), static_cast<int>(image.channels),
                             bytes.data(), 0) == 0) {
    return absl::ResourceExhaustedError("not enough memory to encode the image");
  }
  return texture;
}

absl::Status write_png(const Image& image, const std::filesystem::path& path) {
  const absl::StatusOr<Texture> png = encode_png(image);
  ARRIS_TRY(io::in_file(path, png.status()));
  return write_file({reinterpret_cast<const char*>(png->bytes.data()), png->bytes.size()}, path);
}

}  // namespace arris
