#include "formats/file_values.h"

#include <arris/measure.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "text/words.h"

namespace arris::io {
namespace {

constexpr Vec3f kAnyDirection = {0, 0, 1};

bool is_sound(Vec2f uv) { return std::isfinite(uv.x) && std::isfinite(uv.y); }
bool is_sound(Vec3f normal) { return normal != Vec3f{} && is_finite(normal); }
bool is_sound(Vec4f color) { return is_finite(color.xyz()) && std::isfinite(color.w); }

/// Gives each unsound value of the elements `stand_in(element)`, and counts them.
template <class On, class T, class Range, class StandIn>
std::size_t replace_unsound(Mesh& mesh, const AttributeKey<On, T>& key, Range elements,
                            const StandIn& stand_in) {
  std::size_t count = 0;
  if (const auto attribute = mesh.find_attribute(key)) {
    const auto values = mesh.raw_values(attribute);
    for (const auto element : elements) {
      if (!is_sound(values[element])) [[unlikely]] {
        values[element] = stand_in(element);
        ++count;
      }
    }
  }
  return count;
}

/// Remembers `of(face)` for each face, so that one with many corners is measured once.
template <class T, class Of>
auto per_face(RawMesh raw, Of of) {
  return [raw, of, known = std::make_shared<std::map<std::uint32_t, T>>()](CornerIndex corner) {
    const FaceIndex face = raw.face(corner);
    if (raw.is_triangle(face)) {
      return of(face);
    }
    const auto [entry, is_new] = known->try_emplace(face.value);
    return is_new ? entry->second = of(face) : entry->second;
  };
}

}  // namespace

Vec3f unit_normal(Vec3 normal) {
  constexpr double kFloatRounding = 1e-6;
  if (std::abs(squared_length(normal) - 1) < kFloatRounding) {
    return normal.as<Vec3f>();
  }
  const double largest = std::max({std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)});
  return largest > 0 ? normalized(normal / largest).as<Vec3f>() : Vec3f{};
}

void scale_colors(std::span<Vec4f> colors) {
  const bool has_bytes = std::ranges::any_of(colors, [](const Vec4f& c) {
    return c.x >= kLeastByteColor || c.y >= kLeastByteColor || c.z >= kLeastByteColor ||
           c.w >= kLeastByteColor;
  });
  // CSS has taught some programs to write an alpha from 0 to 1 beside bytes.
  const bool has_byte_alphas =
      std::ranges::any_of(colors, [](const Vec4f& c) { return c.w >= kLeastByteColor; });
  const auto scaled = [](float channel, bool is_byte) {
    return channel == kNoAlpha ? 1 : channel / (is_byte ? 255.0F : 1.0F);
  };
  for (Vec4f& c : colors) {
    c = {scaled(c.x, has_bytes), scaled(c.y, has_bytes), scaled(c.z, has_bytes),
         scaled(c.w, has_byte_alphas)};
  }
}

void mend_values(Mesh& mesh, Report& report) {
  const RawMesh raw = mesh.raw();
  const auto always = [](auto value) { return [value](auto /*element*/) { return value; }; };
  const auto flat = per_face<Vec3f>(raw, [raw](FaceIndex face) {
    const Vec3f normal = unit_normal(vector_area(raw, face));
    return is_sound(normal) ? normal : kAnyDirection;
  });
  if (const std::size_t count =
          replace_unsound(mesh, attributes::kNormal, raw.corners(), flat) +
          replace_unsound(mesh, kPointNormal, raw.points(), always(kAnyDirection));
      count != 0) {
    report.warn("replaced " + count_of(count, "missing, zero or NaN normal") + " with flat ones");
  }

  const auto nearby = per_face<Vec2f>(
      raw, [raw, uvs = std::as_const(mesh).raw_values(attributes::kUv)](FaceIndex face) {
        for (const CornerIndex corner : raw.corners(face)) {
          if (is_sound(uvs[corner])) {
            return uvs[corner];
          }
        }
        return Vec2f{};
      });
  if (const std::size_t count = replace_unsound(mesh, attributes::kUv, raw.corners(), nearby) +
                                replace_unsound(mesh, kPointUv, raw.points(), always(Vec2f{}));
      count != 0) {
    report.warn("replaced " + count_of(count, "NaN or infinite UV") +
                " with another of the same face, or 0");
  }

  const auto white = always(attributes::kColor.initial);
  if (const std::size_t count = replace_unsound(mesh, attributes::kColor, raw.corners(), white) +
                                replace_unsound(mesh, attributes::kFaceColor, raw.faces(), white) +
                                replace_unsound(mesh, kPointColor, raw.points(), white);
      count != 0) {
    report.warn("replaced " + count_of(count, "NaN or infinite colour") + " with white");
  }
}

}  // namespace arris::io
