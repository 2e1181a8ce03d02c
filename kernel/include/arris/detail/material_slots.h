#pragma once
#include <arris/detail/hide_macros.h>

#include <cstdint>

namespace arris::detail {

/// Name these as `MaterialLook::Slot` and `MaterialLook::Alpha`. They stand apart so that `Asset`
/// need not bring in `Image`.
enum class MaterialSlot : std::uint8_t {
  color,               ///< sRGB, perhaps with alpha.
  metallic_roughness,  ///< Roughness in green, and metal in blue.
  emissive,            ///< sRGB.
  normal,              ///< In the frame of `attributes::kTangent`, with green toward +v.
  occlusion,           ///< In red: 1 where nothing is in the way.
  height,              ///< A half is on the surface.
};
enum class MaterialAlpha : std::uint8_t { opaque, mask, blend };

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
