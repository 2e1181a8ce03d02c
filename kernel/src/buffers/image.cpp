#include <arris/image.h>

#include <algorithm>
#include <cmath>

namespace arris {
namespace {

/// The two texels round a coordinate, and the share of the second.
struct Between {
  Between(double coordinate, std::size_t texels) {
    const double wrapped = std::isfinite(coordinate) ? coordinate - std::floor(coordinate) : 0;
    const double from_before_first = (wrapped * static_cast<double>(texels)) + 0.5;
    const auto whole = static_cast<std::size_t>(from_before_first);
    first = (whole + texels - 1) % texels;
    second = whole % texels;
    share = static_cast<float>(from_before_first - static_cast<double>(whole));
  }

  std::size_t first;
  std::size_t second;
  float share;
};

Vec4f mix(Vec4f a, Vec4f b, float t) {
  return {a.x + (t * (b.x - a.x)), a.y + (t * (b.y - a.y)), a.z + (t * (b.z - a.z)),
          a.w + (t * (b.w - a.w))};
}

}  // namespace

bool Image::is_valid() const {
  return width > 0 && height > 0 && channels >= 1 && channels <= 4 &&
         width <= samples.size() / height && samples.size() == width * height * channels;
}

Vec4f Image::pixel(std::size_t column, std::size_t row) const {
  const auto channel = [&](std::size_t c) {
    return static_cast<float>(samples[(((row * width) + column) * channels) + c]) / 65535;
  };
  const float alpha = channels % 2 == 0 ? channel(channels - 1) : 1;
  return channels < 3 ? Vec4f{channel(0), channel(0), channel(0), alpha}
                      : Vec4f{channel(0), channel(1), channel(2), alpha};
}

Vec4f Image::sample(double u, double v) const {
  const Between x(u, width);
  const Between y(1 - v, height);
  return mix(mix(pixel(x.first, y.first), pixel(x.second, y.first), x.share),
             mix(pixel(x.first, y.second), pixel(x.second, y.second), x.share), y.share);
}

Vec2f Image::clamped(Vec2f uv) const {
  const auto inside = [](float coordinate, std::size_t texels) {
    const float half = 0.5F / static_cast<float>(texels);
    return std::clamp(coordinate, half, 1 - half);
  };
  return {inside(uv.x, width), inside(uv.y, height)};
}

}  // namespace arris
