#include "formats/file_values.h"

#include <arris/measure.h>
#include <arris/parallel.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "text/words.h"

namespace arris::io {
namespace {

constexpr Vec3f kAnyDirection = {0, 0, 1};

// A product with zero is NaN for infinities too, so each of these takes one branch.
inline bool is_sound(Vec2f uv) { return (0 * uv.x) + (0 * uv.y) == 0; }
inline bool is_sound(Vec3f normal) {
  const Vec3 wide = normal.as<Vec3>();
  const double size = std::abs(wide.x) + std::abs(wide.y) + std::abs(wide.z);
  return size + (0 * size) > 0;
}
inline bool is_sound(Vec4f color) {
  return is_sound(Vec2f{color.x, color.y}) && is_sound(Vec2f{color.z, color.w});
}

template <class On>
bool is_in_use(RawMesh raw, typename On::IndexType element) {
  if constexpr (std::is_same_v<On, Corner>) {
    return raw.is_live(element) && !raw.is_border(element);
  }
  return raw.is_live(element);
}

/// Gives each unsound value of the elements `stand_in(element)`, and counts them.
template <class On, class T, class StandIn>
std::size_t replace_unsound(Mesh& mesh, const AttributeKey<On, T>& key, const StandIn& stand_in,
                            const Context& context) {
  const auto attribute = mesh.find_attribute(key);
  if (!attribute) {
    return 0;
  }
  const auto values = mesh.raw_values(attribute);
  std::vector<std::vector<typename On::IndexType>> found((values.size() / kDefaultBlockSize) + 1);
  parallel_for(context, values.size(), [&](std::size_t begin, std::size_t end) {
    for (auto row = static_cast<std::uint32_t>(begin); row < end; ++row) {
      if (const typename On::IndexType element{row};
          !is_sound(values[element]) && is_in_use<On>(mesh.raw(), element)) {
        found[begin / kDefaultBlockSize].push_back(element);
      }
    }
  });
  std::size_t count = 0;
  for (const auto& block : found) {
    std::ranges::for_each(block, [&](auto element) { values[element] = stand_in(element); });
    count += block.size();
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

void mend_values(Mesh& mesh, Report& report, const Context& context) {
  const RawMesh raw = mesh.raw();
  const auto always = [](auto value) { return [value](auto /*element*/) { return value; }; };
  const auto flat = per_face<Vec3f>(raw, [raw](FaceIndex face) {
    const Vec3f normal = unit_normal(vector_area(raw, face));
    return is_sound(normal) ? normal : kAnyDirection;
  });
  if (const std::size_t count = replace_unsound(mesh, attributes::kNormal, flat, context) +
                                replace_unsound(mesh, kPointNormal, always(kAnyDirection), context);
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
  if (const std::size_t count = replace_unsound(mesh, attributes::kUv, nearby, context) +
                                replace_unsound(mesh, kPointUv, always(Vec2f{}), context);
      count != 0) {
    report.warn("replaced " + count_of(count, "NaN or infinite UV") +
                " with another of the same face, or 0");
  }

  const auto white = always(attributes::kColor.initial);
  if (const std::size_t count = replace_unsound(mesh, attributes::kColor, white, context) +
                                replace_unsound(mesh, attributes::kFaceColor, white, context) +
                                replace_unsound(mesh, kPointColor, white, context);
      count != 0) {
    report.warn("replaced " + count_of(count, "NaN or infinite colour") + " with white");
  }
}

}  // namespace arris::io
