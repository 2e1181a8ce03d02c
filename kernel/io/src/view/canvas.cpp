#include "canvas.h"

#include <stb_easy_font.h>

#include <array>
#include <cstdint>
#include <string>

namespace arris::view {
namespace {

/// The font indexes its tables by character, unchecked.
std::string in_font(std::string_view text) {
  std::string shown;
  for (const unsigned char byte : text) {
    const bool continues_character = (byte & 0xC0) == 0x80;
    if (!continues_character) {
      shown += byte >= ' ' && byte <= '~' ? static_cast<char>(byte) : '?';
    }
  }
  return shown;
}

float norm(Vec2f v) { return std::sqrt((v.x * v.x) + (v.y * v.y)); }

}  // namespace

std::vector<Stroke> strokes_of(std::string_view text) {
  // Four corners of x, y, z and a colour.
  using Quad = std::array<float, 16>;
  std::array<Quad, 32> quads;
  std::vector<Stroke> strokes;
  float left = 0;
  for (const char character : in_font(text)) {
    std::array<char, 2> letter = {character, 0};
    const int count =
        stb_easy_font_print(left, 0, letter.data(), nullptr, quads.data(), sizeof(quads));
    for (int i = 0; i < count; ++i) {
      strokes.push_back({{quads[i][0], quads[i][1]}, {quads[i][8], quads[i][9]}});
    }
    left += static_cast<float>(stb_easy_font_width(letter.data()));
  }
  return strokes;
}

float width_of(std::string_view text) {
  return static_cast<float>(stb_easy_font_width(in_font(text).data()));
}

Canvas::Canvas(int width, int height, Color background)
    : width_(width),
      height_(height),
      pixels_(static_cast<std::size_t>(width) * height, background) {}

void Canvas::box(Vec2f min, Vec2f max, Color color, float opacity) {
  const Run columns(min.x, max.x, width_);
  const Run rows(min.y, max.y, height_);
  for (int y = rows.first; y < rows.end; ++y) {
    for (int x = columns.first; x < columns.end; ++x) {
      at(x, y) = mix(at(x, y), color, opacity * columns.cover(x) * rows.cover(y));
    }
  }
}

template <class DepthInside>
void Canvas::fill(Vec2f center, float reach, const Ink& ink, const DepthInside& depth_inside) {
  const Run columns(center.x - reach - 1, center.x + reach + 1, width_);
  const Run rows(center.y - reach - 1, center.y + reach + 1, height_);
  for (int y = rows.first; y < rows.end; ++y) {
    for (int x = columns.first; x < columns.end; ++x) {
      const Vec2f pixel{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
      at(x, y) = mix(at(x, y), ink.color, ink.opacity * saturate(depth_inside(pixel) + 0.5F));
    }
  }
}

void Canvas::dot(Vec2f center, const Ink& ink) {
  const float radius = ink.size / 2;
  fill(center, radius, ink, [&](Vec2f pixel) { return radius - norm(pixel - center); });
}

void Canvas::arrowhead(Vec2f from, Vec2f tip, const Ink& ink) {
  constexpr float kSine = 0.35F;
  constexpr float kCosine = 0.937F;
  const Vec2f back = (1 / norm(from - tip)) * (from - tip);
  if (!std::isfinite(back.x + back.y)) {
    return;
  }
  fill(tip, ink.size / kCosine, ink, [&](Vec2f pixel) {
    const Vec2f offset = pixel - tip;
    const float behind = (offset.x * back.x) + (offset.y * back.y);
    const float aside = std::abs((offset.x * back.y) - (offset.y * back.x));
    return std::min(ink.size - behind, (kSine * behind) - (kCosine * aside));
  });
}

void Canvas::text(Vec2f top_left, std::string_view words, const Ink& ink) {
  const Vec2f origin{std::round(top_left.x), std::round(top_left.y)};
  for (const Stroke& stroke : strokes_of(words)) {
    box(origin + (ink.size * stroke.min), origin + (ink.size * stroke.max), ink.color, ink.opacity);
  }
}

void Canvas::rimmed_text(Vec2f top_left, std::string_view words, const Ink& ink) {
  const Vec2f origin{std::round(top_left.x), std::round(top_left.y)};
  const Vec2f rim{1, 1};
  for (const Stroke& stroke : strokes_of(words)) {
    box(origin + (ink.size * stroke.min) - rim, origin + (ink.size * stroke.max) + rim, {},
        0.8F * ink.opacity);
  }
  text(origin, words, ink);
}

void Canvas::copy_to(Image& image, std::size_t left, std::size_t top) const {
  const Color* pixel = pixels_.data();
  for (int y = 0; y < height_; ++y) {
    std::uint16_t* out = &image.samples[3 * (((top + y) * image.width) + left)];
    for (int x = 0; x < width_; ++x, ++pixel) {
      for (const float channel : {pixel->x, pixel->y, pixel->z}) {
        const auto half_steps = static_cast<int>(saturate(channel) * 510);
        *out++ = static_cast<std::uint16_t>(257 * ((half_steps + 1) / 2));
      }
    }
  }
}

Image make_checker() {
  constexpr int kCells = 8;
  constexpr int kSide = 768;
  constexpr float kCell = float{kSide} / kCells;
  Canvas canvas(kSide, kSide, {});
  for (int column = 0; column < kCells; ++column) {
    for (int row = 0; row < kCells; ++row) {
      const float u = static_cast<float>(column) / (kCells - 1);
      const float v = static_cast<float>(row) / (kCells - 1);
      const Color hue{0.15F + (0.8F * u), 0.3F + (0.5F * v), 0.85F - (0.45F * u) - (0.2F * v)};
      const bool is_pale = (column + row) % 2 != 0;
      const Color mark = is_pale ? 0.5F * hue : Color{1, 1, 1};
      const Vec2f corner =
          kCell * Vec2f{static_cast<float>(column), static_cast<float>(kCells - 1 - row)};
      const auto place = [&](float x, float y) { return corner + (kCell * Vec2f{x, y}); };
      canvas.box(corner, place(1, 1), is_pale ? mix(hue, {1, 1, 1}, 0.72F) : hue);
      const std::string name = {static_cast<char>('A' + column), static_cast<char>('1' + row)};
      canvas.text(place(0.5F, 0.18F) - Vec2f{2 * (width_of(name) - 1), 0}, name, {mark, 4});
      canvas.box(place(0.2F, 0.68F), place(0.6F, 0.73F), mark);
      canvas.arrowhead(place(0, 0.705F), place(0.84F, 0.705F), {mark, 0.28F * kCell});
    }
  }
  Image image{kSide, kSide, 3, std::vector<std::uint16_t>(3 * kSide * kSide)};
  canvas.copy_to(image, 0, 0);
  return image;
}

}  // namespace arris::view
