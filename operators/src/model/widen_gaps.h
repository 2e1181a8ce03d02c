#pragma once

#include <arris/mesh.h>

#include <cstddef>
#include <vector>

namespace arris {

/// Opens new faces that have no width yet, by drawing back the older faces beside them.
struct Gaps {
  /// The new faces' sides along those older faces. They must be sewn, and they stay live.
  std::vector<HalfEdge> sides = {};
  /// Points that stay where they are.
  std::vector<Point> fixed = {};
  /// Older faces that may be joined into polygons, where they lie flat and are in the way.
  std::vector<Face> joinable = {};
  /// The new faces cut across edges, so it must also see that they pass through no other face.
  bool leave_the_surface = false;
};

/// Slides the points at the sides' ends over the older faces, until each side has moved `width`.
/// Where that would turn a face over or make it cross itself, it moves them less, and it returns
/// for how many points it did. No edge of the new faces goes stale.
std::size_t widen_gaps(Mesh& mesh, const Gaps& gaps, double width);

}  // namespace arris
