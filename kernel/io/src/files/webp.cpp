#include "files/image_codecs.h"

#ifdef ARRIS_WITH_WEBP
#include <webp/decode.h>

#include <arris/array.h>
#include <algorithm>

namespace arris::io {

absl::StatusOr<Image> decode_webp(std::string_view bytes, const SizeCheck& check) {
  const auto* const data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK ||
      features.has_animation != 0) {
    return absl::InvalidArgumentError("not a still WebP image that can be read");
  }
  ARRIS_TRY(check(features.width, features.height));
  const int channels = features.has_alpha != 0 ? 4 : 3;
  Image image{static_cast<std::size_t>(features.width), static_cast<std::size_t>(features.height),
              static_cast<std::size_t>(channels)};
  // Left as it comes, so that a header's claim touches no memory until data bears it out.
  Array<std::uint8_t> samples(image.width * image.height * image.channels);
  if ((channels == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(
          data, bytes.size(), samples.data(), samples.size(), features.width * channels) ==
      nullptr) {
    return absl::DataLossError("the image is damaged or cut short");
  }
  image.samples.resize(samples.size());
  std::ranges::transform(samples, image.samples.begin(), [](std::uint8_t value) {
    return static_cast<std::uint16_t>(257 * value);
  });
  return image;
}

}  // namespace arris::io

#else

absl::StatusOr<arris::Image> arris::io::decode_webp(std::string_view, const SizeCheck&) {
  return absl::UnimplementedError("this arris was built without WebP (ARRIS_WITH_WEBP)");
}

#endif
