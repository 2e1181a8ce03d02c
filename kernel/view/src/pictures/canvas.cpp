#include "pictures/canvas.h"

#include <stb_easy_font.h>

#include <array>
#include <cstdint>
#include <set>
#include <span>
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

/// The font is made of square cells. Joining their centres rounds its corners at any size.
void add_letter(char letter, float left, std::vector<Stroke>& strokes) {
  // Four corners of x, y, z and a colour.
  using Quad = std::array<float, 16>;
  std::array<Quad, 32> quads;
  std::array<char, 2> text = {letter, 0};
  const int count = stb_easy_font_print(0, 0, text.data(), nullptr, quads.data(), sizeof(quads));
  std::set<std::pair<int, int>> cells;
  for (const Quad& quad : std::span(quads).first(count)) {
    for (auto x = static_cast<int>(quad[0]); x < static_cast<int>(quad[8]); ++x) {
      for (auto y = static_cast<int>(quad[1]); y < static_cast<int>(quad[9]); ++y) {
        cells.emplace(x, y);
      }
    }
  }
  const auto has = [&](int x, int y) { return cells.contains({x, y}); };
  const auto center = [&](int x, int y) {
    return Vec2f{left + static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
  };
  for (const auto& [x, y] : cells) {
    const std::size_t before = strokes.size();
    for (const auto& [dx, dy] : {std::pair(1, 0), {0, 1}, {1, 1}, {1, -1}}) {
      const bool cuts_corner = dx != 0 && dy != 0 && (has(x + dx, y) || has(x, y + dy));
      if (has(x + dx, y + dy) && !cuts_corner) {
        strokes.push_back({center(x, y), center(x + dx, y + dy)});
      }
    }
    if (strokes.size() == before && !has(x - 1, y) && !has(x, y - 1)) {
      strokes.push_back({center(x, y) - Vec2f{0, 0.15F}, center(x, y)});
    }
  }
}

}  // namespace

std::vector<Stroke> strokes_of(std::string_view text) {
  std::vector<Stroke> strokes;
  float left = 0;
  for (const char letter : in_font(text)) {
    add_letter(letter, left, strokes);
    left += width_of({&letter, 1});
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

void Canvas::trace(Vec2f top_left, std::string_view words, const Ink& ink, float radius) {
  const Vec2f origin{std::round(top_left.x), std::round(top_left.y)};
  for (const Stroke& stroke : strokes_of(words)) {
    const Vec2f from = origin + (ink.size * stroke.from);
    const Vec2f way = ink.size * (stroke.to - stroke.from);
    fill(from, ink.size + radius, ink, [&](Vec2f pixel) {
      const Vec2f offset = pixel - from;
      const float share = ((offset.x * way.x) + (offset.y * way.y)) / (norm(way) * norm(way));
      return radius - norm(offset - (saturate(share) * way));
    });
  }
}

void Canvas::text(Vec2f top_left, std::string_view words, const Ink& ink) {
  trace(top_left, words, ink, 0.44F * ink.size);
}

void Canvas::rimmed_text(Vec2f top_left, std::string_view words, const Ink& ink) {
  trace(top_left, words, {{}, ink.size, 0.5F * ink.opacity}, (0.5F * ink.size) + 1.2F);
  text(top_left, words, ink);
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
  constexpr std::array<Color, kCells> kHues = {{{0.4F, 0.32F, 0.85F},
                                                {0.16F, 0.45F, 0.9F},
                                                {0.05F, 0.65F, 0.8F},
                                                {0.1F, 0.7F, 0.5F},
                                                {0.5F, 0.72F, 0.15F},
                                                {0.95F, 0.7F, 0.1F},
                                                {0.96F, 0.47F, 0.12F},
                                                {0.9F, 0.22F, 0.28F}}};
  constexpr int kSide = 768;
  constexpr float kCell = float{kSide} / kCells;
  Canvas canvas(kSide, kSide, {});
  for (int column = 0; column < kCells; ++column) {
    for (int row = 0; row < kCells; ++row) {
      const Color hue = kHues[column];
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
