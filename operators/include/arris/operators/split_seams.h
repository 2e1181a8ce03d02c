#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

#include <cstdint>

namespace arris {

/// Which texture coordinates are periodic, as u is round a sphere or a cylinder.
enum class Wrap : std::uint8_t { none, u, v, uv };

/// The axis on which the periodic coordinate has no value. It runs through the centre of the mesh's
/// bounds, or through the mean of its points or the origin if the UVs fit that better.
enum class Poles : std::uint8_t { none, x, y, z };

struct SplitSeamsOptions {
  /// Repairs faces that straddle the join, which may take the coordinate above 1. It is wrong for
  /// an atlas, and must come before any step that interpolates UVs.
  Wrap wrap = Wrap::none;
  /// Needs `wrap` to be `u` or `v`. A face or edge that a pole falls in is split there.
  Poles poles = Poles::none;
};

/// Cuts every edge where a UV set differs between its two faces, so that each vertex has one UV.
/// The copies share their point. Cut edges go stale. Counts "edges_cut" and "faces_unwrapped".
ARRIS_API absl::StatusOr<Report> split_seams(Mesh& mesh, const SplitSeamsOptions& options = {},
                                             const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
