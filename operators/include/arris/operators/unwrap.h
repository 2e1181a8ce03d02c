#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/operators/pack_uv.h>

namespace arris {

/// The edges that no chart may cross. More are cut where they are needed.
enum class KeptSeams : std::uint8_t {
  none,
  /// Those of the set, or of the first if the mesh lacks it. Each of its charts stays whole if it
  /// flattens with a stretch of up to 1.25, and is not far too long to pack.
  existing,
  sharp,  ///< Flagged edges; with no flags, breaks in the normals, or else bends of over 30
          ///< degrees.
  materials,
};

struct UnwrapOptions {
  static constexpr double kMostStretch = 2;

  PackUvOptions packing = {};
  /// The most `UvFigures::stretch` of a chart, from 1. A higher bound gives fewer charts.
  double stretch = 1.03;
  KeptSeams seams = KeptSeams::none;
};

/// Cuts any mesh into charts, flattens them and packs them as `pack_uv` does. In floats, no face
/// that has an area is mirrored, collapsed or overlaps another. Charts reach over borders that
/// coincide, so it needs no weld, and only UVs and tangents change. On failure nothing does, and
/// handles stay live. Counts "charts".
ARRIS_API absl::StatusOr<Report> unwrap(Mesh& mesh, const UnwrapOptions& options = {},
                                        const Context& context = {});
/// The same, into one square at one texel density.
ARRIS_API absl::StatusOr<Report> unwrap_together(std::span<const PlacedMesh> meshes,
                                                 const UnwrapOptions& options = {},
                                                 const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
