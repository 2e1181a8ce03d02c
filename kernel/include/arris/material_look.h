#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/detail/material_slots.h>
#include <arris/image.h>
#include <arris/transform.h>

#include <array>
#include <cstdint>
#include <memory>

namespace arris {

/// How a material looks, in glTF's terms, with its images decoded. The factors are linear, and
/// multiply the maps. `looks_of` gives an asset's.
struct MaterialLook {
  /// `color`, `metallic_roughness`, `emissive`, `normal`, `occlusion` or `height`.
  using Slot = detail::MaterialSlot;
  static constexpr std::array kSlots = {Slot::color,  Slot::metallic_roughness, Slot::emissive,
                                        Slot::normal, Slot::occlusion,          Slot::height};

  /// `opaque`, `mask` or `blend`.
  using Alpha = detail::MaterialAlpha;

  struct Map {
    enum class Edge : std::uint8_t { repeat, clamp, mirror };

    /// Null if the slot is empty.
    std::shared_ptr<const Image> image = {};
    std::uint32_t uv_set = 0;
    /// From UVs, as x and y, to the image's own.
    Transform transform = {};
    /// Across u, and across v.
    std::array<Edge, 2> edges = {};
    /// Scales a normal's lean or an occlusion. Of a height, how far above the surface white is.
    double strength = 1;
  };

  Vec4f base_color = {1, 1, 1, 1};
  Vec3f emissive = {};
  float metallic = 0;
  float roughness = 1;
  Alpha alpha = Alpha::opaque;
  float alpha_cutoff = 0.5F;
  bool double_sided = false;
  bool unlit = false;
  std::array<Map, kSlots.size()> maps = {};

  [[nodiscard]] Map& map(Slot slot) { return maps[static_cast<std::size_t>(slot)]; }
  [[nodiscard]] const Map& map(Slot slot) const { return maps[static_cast<std::size_t>(slot)]; }

  /// A bilinear look-up, in linear light where the slot is sRGB. White if the slot is empty.
  [[nodiscard]] ARRIS_API Vec4f sample(Slot slot, Vec2f uv) const;
  /// The normal that the normal map gives, not of unit length, in an interpolated frame.
  [[nodiscard]] ARRIS_API Vec3 bent_normal(Vec2f uv, Vec3 normal, Vec3 tangent, double sign) const;
  /// The share of the light from all round that the occlusion map lets through.
  [[nodiscard]] ARRIS_API float openness(Vec2f uv) const;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
