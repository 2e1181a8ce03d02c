#pragma once

#include <string_view>

#include "formats/gltf/json.h"
#include "scene/material_maps.h"
#include "scene/material_set.h"

namespace arris::io::gltf {

/// The statement that `materials_for_gltf` leaves in place of the roughness and metallic maps.
inline constexpr std::string_view kPackedMap = "metallicRoughnessTexture";

/// The asset's materials, with their MTL maps packed into images as glTF has them.
MaterialSet materials_for_gltf(const Asset& asset);
/// Of such a material, the map for the metallic-roughness or the occlusion slot. Null for none.
[[nodiscard]] const MtlStatement* statement_for(const Material& material, MapSlot slot);
/// Whether a material's opacity map is the alpha of its colour map.
[[nodiscard]] bool has_color_alpha(const Material& material);
/// Writes the numbers of MTL statements that glTF has in extensions, and names what has no place.
void write_mtl_factors(const Material& material, const Slot& out, const Slot& root, Losses& losses);

}  // namespace arris::io::gltf
