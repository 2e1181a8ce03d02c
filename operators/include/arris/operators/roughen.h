#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/image.h>
#include <arris/mesh.h>
#include <arris/operators/displace.h>
#include <arris/report.h>
#include <arris/units.h>

#include <cstddef>
#include <optional>

namespace arris {

struct RoughenOptions {
  /// How far a value of 1 moves a point.
  Length amount = percent(1);
  /// The longest edge to leave.
  Length edge = percent(1);
  /// See `SubdivideOptions::curve`.
  double curve = 0;
  /// Where the values come from, unless there is a map. With neither, they are all 1.
  std::optional<Fbm> noise = Fbm{};
  std::optional<HeightMap> map = {};
  /// See `DisplaceOptions`.
  Length bias = 0;
  std::optional<Band> band = {};
  std::optional<Vec3> direction = {};
  std::size_t max_faces = 50'000'000;
  /// Null for the whole mesh.
  const SurfaceSelection* selection = nullptr;
};

/// Welds, stitches, subdivides and displaces. The mesh's own hard edges and smoothness stay; if it
/// has no normals, edges that bend by over 30 degrees are hard. Tangents are renewed if there are
/// any. It warns if layers of the surface that lay close together now cross. Every element handle
/// goes stale. It has the counts of its steps.
ARRIS_API absl::StatusOr<Report> roughen(Mesh& mesh, const RoughenOptions& options = {},
                                         const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
