#pragma once

#include <arris/context.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

namespace arris {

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
};

/// Triangulates, then bisects triangles at their longest edge until none is too large (Rivara's
/// longest-edge propagation). The surface keeps its shape and gains no T-junction, and no angle
/// falls below half the smallest one. Points and vertices stay live; split edges go stale.
/// Counts "points_added" and "faces_added".
absl::StatusOr<Report> subdivide(Mesh& mesh, const SubdivideOptions& options,
                                 const Context& context = {});

}  // namespace arris
