#pragma once

#include <arris/io/asset.h>
#include <arris/material_look.h>

#include <optional>
#include <vector>

namespace arris::io {

using MapSlot = MaterialLook::Slot;

/// Null for a slot that has no field.
std::optional<std::size_t> Material::* field_for(MapSlot slot);
/// A material's maps, but for those that its fields have overruled.
std::vector<Material::Map> maps_in_force(const Material& material);

}  // namespace arris::io
