#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/io/asset.h>
#include <arris/material_look.h>
#include <arris/report.h>
#include <arris/status.h>

#include <span>
#include <string>
#include <vector>

/// @file
/// Materials with all that their glTF document or MTL statements say of them.

namespace arris {

/// One for each material, with the images of these slots, but for heights. An image that cannot be
/// read is left out, with a warning. Fails if the glTF document is malformed there.
ARRIS_API absl::StatusOr<std::vector<MaterialLook>> looks_of(
    const Asset& asset, std::span<const MaterialLook::Slot> slots = MaterialLook::kSlots,
    Report* report = nullptr);

/// Puts a texture in a slot, with no scale, offset or strength. A copy of a glTF material that gets
/// a map is written with all else that its original has.
ARRIS_API void set_map(Material& material, const Material::Map& map);

/// Removes the marked materials and textures, and renumbers the rest. Faces lose a removed
/// material. A texture stays if a material that stays has it.
ARRIS_API void remove_materials(Asset& asset, const std::vector<bool>& materials,
                                std::vector<bool> textures);

}  // namespace arris

#include <arris/detail/restore_macros.h>
