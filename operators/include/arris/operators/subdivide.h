#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

namespace arris {

class SurfaceSelection;

/// Where a new point's displacement normal comes from.
enum class NewNormals : std::uint8_t {
  interpolate,  ///< The edge's ends: displacing inflates a box like a cushion.
  edge,         ///< The edge's faces: flat sides stay flat.
};

/// Give at least one of `max_edge`, `max_area` and `should_split`.
struct SubdivideOptions {
  std::optional<Length> max_edge = {};
  std::optional<double> max_area = {};
  NewNormals normals = NewNormals::interpolate;
  /// A larger result is refused, at once where its size can be foreseen.
  std::size_t max_faces = 50'000'000;
  /// Asked about each triangle, old and new, from the calling thread.
  std::function<bool(const Mesh&, Face)> should_split = {};
  /// At 1, new points lie on the surface that the shading normals imply, as those of curved
  /// point-normal triangles do (Vlachos and others, 2001). Morph targets curve too.
  double curve = 0;
  /// Gives new corners the very normals that a renderer shows there, at some cost in time.
  /// Otherwise they stray by a degree or more where normals differ by over 50 degrees. A curve
  /// implies it.
  bool exact_normals = false;
  /// Refines only as far as it reaches, and scales the curve. Every handle then goes stale.
  const SurfaceSelection* selection = nullptr;
};

/// Triangulates, then bisects triangles at their longest edge until none is too large (Rivara's
/// longest-edge propagation). With no curve, the surface keeps its shape. It gains no crack or
/// T-junction, and no angle falls below half the smallest one. Points and vertices stay live; split
/// edges go stale. Counts "points_added" and "faces_added".
ARRIS_API absl::StatusOr<Report> subdivide(Mesh& mesh, const SubdivideOptions& options,
                                           const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
