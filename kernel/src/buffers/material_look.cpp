#include <arris/material_look.h>
#include <arris/srgb.h>

#include <algorithm>
#include <cmath>

namespace arris {
namespace {

std::size_t texel_at(double place, std::size_t count, MaterialLook::Map::Edge edge) {
  const auto size = static_cast<double>(count);
  const double period = edge == MaterialLook::Map::Edge::mirror ? 2 * size : size;
  if (edge != MaterialLook::Map::Edge::clamp) {
    place -= period * std::floor(place / period);
    place = std::min(place, (2 * size) - 1 - place);
  }
  return static_cast<std::size_t>(std::clamp(place, 0.0, size - 1));
}

Vec4f in_linear_light(Vec4f color) {
  static const std::vector<float> kTable = [] {
    std::vector<float> table(UINT16_MAX + 1);
    for (std::size_t n = 0; n < table.size(); ++n) {
      table[n] = srgb_to_linear(static_cast<float>(n) / UINT16_MAX);
    }
    return table;
  }();
  const auto linear = [](float value) { return kTable[std::lround(value * UINT16_MAX)]; };
  return {linear(color.x), linear(color.y), linear(color.z), color.w};
}

}  // namespace

float srgb_to_linear(float value) {
  return static_cast<float>(value <= 0.04045F ? value / 12.92
                                              : std::pow((value + 0.055) / 1.055, 2.4));
}

float linear_to_srgb(float value) {
  return static_cast<float>(
      value <= 0.0031308F ? value * 12.92 : (1.055 * std::pow(double{value}, 1 / 2.4)) - 0.055);
}

Vec4f MaterialLook::sample(Slot slot, Vec2f uv) const {
  const Map& own = map(slot);
  if (!own.image) {
    return {1, 1, 1, 1};
  }
  const Image& image = *own.image;
  const Vec3 mapped = own.transform.map_position({uv.x, uv.y, 0});
  const Vec3 place = length(mapped) < 1e9 ? mapped : Vec3{};
  const double x = (place.x * static_cast<double>(image.width)) - 0.5;
  const double y = ((1 - place.y) * static_cast<double>(image.height)) - 0.5;
  Vec4f sum;
  for (const double row : {std::floor(y), std::floor(y) + 1}) {
    for (const double column : {std::floor(x), std::floor(x) + 1}) {
      Vec4f texel = image.pixel(texel_at(column, image.width, own.edges[0]),
                                texel_at(row, image.height, own.edges[1]));
      texel = slot == Slot::color || slot == Slot::emissive ? in_linear_light(texel) : texel;
      const auto share = static_cast<float>((1 - std::abs(x - column)) * (1 - std::abs(y - row)));
      sum = {sum.x + (share * texel.x), sum.y + (share * texel.y), sum.z + (share * texel.z),
             sum.w + (share * texel.w)};
    }
  }
  return sum;
}

Vec3 MaterialLook::bent_normal(Vec2f uv, Vec3 normal, Vec3 tangent, double sign) const {
  const Map& own = map(Slot::normal);
  if (!own.image) {
    return normal;
  }
  const Vec3 local = (2 * Vec3::from(sample(Slot::normal, uv).xyz())) - Vec3{1, 1, 1};
  return (own.strength * ((local.x * tangent) + (local.y * sign * cross(normal, tangent)))) +
         (local.z * normal);
}

float MaterialLook::openness(Vec2f uv) const {
  return 1 +
         (static_cast<float>(map(Slot::occlusion).strength) * (sample(Slot::occlusion, uv).x - 1));
}

}  // namespace arris
