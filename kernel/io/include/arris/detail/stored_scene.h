#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/io/asset.h>
#include <arris/status.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// @file
/// Not API: what a binding needs to take an asset apart, and to put it together in another process.

namespace arris::detail {

/// `Asset::gltf` as plain bytes; none if the asset has no document.
[[nodiscard]] ARRIS_API std::vector<std::string> store_scene(const Asset& asset);
/// Gives the document to an asset whose lists, with their origins, are as they were when stored.
ARRIS_API absl::Status restore_scene(Asset& asset, std::span<const std::string_view> parts);

/// Fails if an instance, a level or a material refers to something that the asset lacks.
ARRIS_API absl::Status check_references(const Asset& asset);

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
