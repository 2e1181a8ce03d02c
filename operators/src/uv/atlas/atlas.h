#pragma once

#include "uv/charts/chart.h"

namespace arris::uv {

absl::Status check_packing(std::span<const PlacedMesh> meshes, const PackUvOptions& options);

/// Moves the charts into the unit square, and counts "charts". Those with no area take no room.
absl::StatusOr<Report> pack_charts(const Surface& surface, std::span<Chart> charts,
                                   std::span<const PlacedMesh> meshes, const PackUvOptions& options,
                                   const Context& context);

/// Gives the charts' faces their UVs, and new tangents if theirs follow that set.
absl::Status store_charts(const Surface& surface, std::span<const Chart> charts,
                          std::span<const PlacedMesh> meshes, std::uint32_t set,
                          const Context& context);

}  // namespace arris::uv
