#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

#include <cstdint>

namespace arris {

/// How much each face's normal counts at a point.
enum class NormalWeight : std::uint8_t {
  angle,  ///< Its angle there, so that it does not matter how a flat region is triangulated.
  area,
  uniform,
};

enum class NormalsFor : std::uint8_t {
  both,
  displacement,  ///< One per point, over all its faces.
  shading,       ///< One per existing fan, which ends at sharp flags and breaks in the old normals.
};

struct NormalsOptions {
  NormalWeight weight = NormalWeight::angle;
  /// `for` on the command line.
  NormalsFor purpose = NormalsFor::both;
  /// Where the mesh has no shading normals, keeps flat the faces in `attributes::kFlatByDefault`.
  /// Set it to supply normals without changing how the mesh looks.
  bool as_shown = false;
};

/// Sets `attributes::kDisplacementNormal` and `attributes::kNormal` to unit vectors, on any mesh.
/// Where it had no normals, the faces of smoothing group 0 come out flat. Tangents are kept at
/// right angles to the new normals, and morph targets' normals and tangents follow. Handles stay
/// live.
ARRIS_API absl::StatusOr<Report> normals(Mesh& mesh, const NormalsOptions& options = {},
                                         const Context& context = {});

/// After points have moved: recomputes whichever of the shading normals and tangents the mesh has,
/// within its existing fans. Handles stay live.
ARRIS_API absl::Status refresh_shading(Mesh& mesh, const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
