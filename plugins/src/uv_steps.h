#pragma once

#include <arris/io/asset.h>
#include <arris/operators/bake.h>
#include <arris/operators/select.h>
#include <arris/operators/unwrap.h>

#include <optional>
#include <string>

namespace arris::detail {

/// @file
/// `unwrap`, `pack-uv` and `bake` over an asset, with its scene and its materials.

/// `pack-uv` reads only the packing.
struct UnwrapStep : UnwrapOptions {
  /// Set after `scene`.
  std::optional<double> diagonal;
  std::span<const SurfaceSelection> selections;
};

absl::StatusOr<Report> unwrap_asset(Asset& asset, const UnwrapStep& step, const Context& context);
absl::StatusOr<Report> pack_asset(Asset& asset, const UnwrapStep& step, const Context& context);

/// How the warning of textures that no longer fit begins.
inline constexpr std::string_view kOrphanedTextures = "the new UVs do not fit the textures of ";

struct BakeStep : BakeOptions {
  std::shared_ptr<const Asset> source;
  std::string map_names = "normal";
  std::span<const SurfaceSelection> selections;
};

/// Fails, naming the maps that there are, on any other word.
absl::StatusOr<BakeOptions::Maps> parse_maps(const std::string& names);
absl::StatusOr<Report> bake_asset(Asset& asset, const BakeStep& step, const Context& context);

}  // namespace arris::detail
