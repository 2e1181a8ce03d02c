#include "scene/material_set.h"

#include <arris/detail/paths.h>
#include <arris/io/files.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace arris::io {
namespace {

Vec4f pixel_at(const Image& image, const Image& grid, std::size_t column, std::size_t row) {
  if (image.width == grid.width && image.height == grid.height) {
    return image.pixel(column, row);
  }
  const auto share = [](std::size_t n, std::size_t count) {
    return (static_cast<float>(n) + 0.5F) / static_cast<float>(count);
  };
  const Vec2f uv = image.clamped({share(column, grid.width), 1 - share(row, grid.height)});
  return image.sample(uv.x, uv.y);
}

}  // namespace

MaterialSet::Maybe MaterialSet::make(Maybe first, Maybe second, std::size_t channels,
                                     const std::string& purpose, const Recipe& recipe) {
  const auto [entry, is_new] = known_.try_emplace({first, second, purpose});
  if (!is_new) {
    return entry->second;
  }
  const auto load = [&](Maybe position) {
    return position ? decode_image(texture(*position)) : Image{1, 1, 1, {UINT16_MAX}};
  };
  const absl::StatusOr<Image> a = load(first);
  const absl::StatusOr<Image> b = load(second);
  if (!a.ok() || !b.ok()) {
    return std::nullopt;
  }
  const Image& larger = a->width * a->height >= b->width * b->height ? *a : *b;
  Image image{larger.width, larger.height, channels};
  image.samples.reserve(image.width * image.height * channels);
  for (std::size_t row = 0; row < image.height; ++row) {
    for (std::size_t column = 0; column < image.width; ++column) {
      const auto pixel = std::bit_cast<std::array<float, 4>>(
          recipe(pixel_at(*a, image, column, row), pixel_at(*b, image, column, row)));
      for (std::size_t n = 0; n < channels; ++n) {
        image.samples.push_back(
            static_cast<std::uint16_t>(std::lround(std::clamp(pixel[n], 0.0F, 1.0F) * UINT16_MAX)));
      }
    }
  }
  if (absl::StatusOr<Texture> png = encode_png(image); png.ok()) {
    const Texture& source = texture(first ? *first : *second);
    png->name =
        (source.name.empty() ? detail::as_text(source.file.stem()) : source.name) + "_" + purpose;
    made_.push_back(*std::move(png));
    entry->second = own_->size() + made_.size() - 1;
  }
  return entry->second;
}

}  // namespace arris::io
