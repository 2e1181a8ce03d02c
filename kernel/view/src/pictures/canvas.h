#pragma once

#include <arris/image.h>
#include <arris/vec.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>
#include <vector>

namespace arris::view {

/// Red, green and blue as displayed, from 0 to 1.
using Color = Vec3f;

inline Color mix(Color a, Color b, float share) { return a + (share * (b - a)); }
inline Color multiply(Color a, Color b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// Clamps to [0, 1], and takes NaN to 0.
inline float saturate(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

struct Ink {
  Color color;
  /// A line's width or a dot's diameter, in pixels.
  float size = 1;
  float opacity = 1;
};

/// A straight piece of a letter, in the font's own units, with y down.
struct Stroke {
  Vec2f from;
  Vec2f to;
};

inline constexpr float kLineHeight = 12;
inline constexpr float kCapitalHeight = 7;

std::vector<Stroke> strokes_of(std::string_view text);
float width_of(std::string_view text);

/// Pixels to draw on with anti-aliasing. y points down, and pixel centres lie at halves. Shapes
/// may reach outside.
class Canvas {
 public:
  Canvas(int width, int height, Color background);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  Color& at(int x, int y) { return pixels_[(static_cast<std::size_t>(y) * width_) + x]; }

  void box(Vec2f min, Vec2f max, Color color, float opacity = 1);
  void dot(Vec2f center, const Ink& ink);
  /// A filled arrowhead, `ink.size` long, that points away from `from`.
  void arrowhead(Vec2f from, Vec2f tip, const Ink& ink);
  /// `ink.size` is the pixels to a unit of the font.
  void text(Vec2f top_left, std::string_view words, const Ink& ink);
  /// The same with a dark rim, to be read over anything.
  void rimmed_text(Vec2f top_left, std::string_view words, const Ink& ink);

  /// `strength(t)` scales the opacity at each share t of the way from `a` to `b`.
  template <class Strength>
  void line(Vec2f a, Vec2f b, const Ink& ink, const Strength& strength) {
    const bool is_steep = std::abs(b.y - a.y) > std::abs(b.x - a.x);
    if (is_steep) {
      std::swap(a.x, a.y);
      std::swap(b.x, b.y);
    }
    if (!(std::abs(b.x - a.x) > 0) || !std::isfinite((b.x - a.x) + (b.y - a.y))) {
      return;
    }
    const float slope = (b.y - a.y) / (b.x - a.x);
    const float reach = 0.5F * ink.size * std::sqrt(1 + (slope * slope));
    const Run along(std::min(a.x, b.x), std::max(a.x, b.x), is_steep ? height_ : width_);
    for (int i = along.first; i < along.end; ++i) {
      const float t = saturate((static_cast<float>(i) + 0.5F - a.x) / (b.x - a.x));
      const float middle = a.y + (t * (b.y - a.y));
      const Run across(middle - reach, middle + reach, is_steep ? width_ : height_);
      const float opacity = ink.opacity * along.cover(i) * strength(t);
      for (int j = across.first; opacity > 0 && j < across.end; ++j) {
        Color& pixel = is_steep ? at(j, i) : at(i, j);
        pixel = mix(pixel, ink.color, opacity * across.cover(j));
      }
    }
  }

  /// Writes the pixels into an RGB image that has room for them.
  void copy_to(Image& image, std::size_t left, std::size_t top) const;

 private:
  /// The pixels of a row or column that an interval touches.
  struct Run {
    Run(float from, float to, int pixels)
        : low(from > 0 ? std::min(from, static_cast<float>(pixels)) : 0),
          high(to > 0 ? std::min(to, static_cast<float>(pixels)) : 0),
          first(static_cast<int>(low)),
          end(low < high ? std::min(static_cast<int>(high) + 1, pixels) : first) {}

    [[nodiscard]] float cover(int pixel) const {
      return std::min(high, static_cast<float>(pixel + 1)) -
             std::max(low, static_cast<float>(pixel));
    }

    float low;
    float high;
    int first;
    int end;
  };

  /// Fills where `depth_inside(pixel centre)` is positive, within `reach` of `center`.
  template <class DepthInside>
  void fill(Vec2f center, float reach, const Ink& ink, const DepthInside& depth_inside);

  void trace(Vec2f top_left, std::string_view words, const Ink& ink, float radius);

  int width_;
  int height_;
  std::vector<Color> pixels_;
};

/// The UV test pattern: 8 by 8 named cells, A1 at the origin, each with an arrow towards +u. The
/// columns run from violet to red.
Image make_checker();

}  // namespace arris::view
