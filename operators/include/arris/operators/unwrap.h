#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/operators/pack_uv.h>

namespace arris {

/// The edges that no chart may cross. More are cut where they are needed.
enum class UnwrapSeams : std::uint8_t {
  automatic,
  /// Those of the set, or of the first if the mesh lacks it. Each of its charts stays whole if it
  /// flattens with a stretch of up to 1.25, and is not far too long to pack.
  existing,
  sharp,  ///< Flagged edges; with no flags, breaks in the normals, or else bends of over 30
          ///< degrees.
  materials,
};

struct UnwrapOptions {
  /// A later release may raise it.
  static constexpr double kMostStretch = 2;

  /// These four are as in `PackUvOptions`.
  std::uint32_t size = 1024;
  std::uint32_t padding = 2;
  std::uint32_t set = 0;
  bool blocks = false;
  /// The most `UvFigures::stretch` of a chart, from 1. A higher bound gives fewer charts.
  double stretch = 1.03;
  UnwrapSeams seams = UnwrapSeams::automatic;
  /// As in `PackUvOptions`.
  const SurfaceSelection* selection = nullptr;

  [[nodiscard]] PackUvOptions packing() const { return {size, padding, set, blocks, selection}; }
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
