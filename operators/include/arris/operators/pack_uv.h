#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/operators/placed_mesh.h>
#include <arris/report.h>

#include <cstdint>
#include <span>

namespace arris {

struct PackUvOptions {
  /// A later release may raise these limits.
  static constexpr std::uint32_t kLargestSize = 16384;
  static constexpr std::uint32_t kLastSet = 7;

  /// The side of the square texture, in texels.
  std::uint32_t size = 1024;
  /// The texels left clear between charts. Half as many are left at the texture's edge.
  std::uint32_t padding = 2;
  std::uint32_t set = 0;
  /// Keeps charts from sharing any of the blocks of 4 by 4 texels that GPUs compress.
  bool blocks = false;
  /// Only these faces get new UVs. They keep clear of the other faces of their materials, if those
  /// leave a tenth of the square free.
  const SurfaceSelection* selection = nullptr;
};

/// Turns, scales and moves the charts that the UVs have, so that they fill the unit square at one
/// texel density. None is mirrored. A set that the mesh lacks starts as a copy of the first.
/// Tangents follow. On failure nothing changes, and handles stay live. Counts "charts".
ARRIS_API absl::StatusOr<Report> pack_uv(Mesh& mesh, const PackUvOptions& options = {},
                                         const Context& context = {});
/// The same, into one square.
ARRIS_API absl::StatusOr<Report> pack_uv_together(std::span<const PlacedMesh> meshes,
                                                  const PackUvOptions& options = {},
                                                  const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
