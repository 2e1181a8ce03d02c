#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace arris {

/// All are 0 at a point that no face uses.
struct PointCurvature {
  /// The mixed Voronoi area that the others are means over.
  double area = 0;
  /// What the angles lack of a flat surface's, or of a straight border's. Over any mesh, even one
  /// that is not a manifold, these sum to 2 pi times its Euler characteristic.
  double angle_defect = 0;
  /// 1 / r on a sphere, and negative in a hollow.
  double mean = 0;
  double gaussian = 0;

  /// The least and the greatest curvature in any direction.
  [[nodiscard]] std::pair<double, double> principal() const {
    const double spread = std::sqrt(std::max(0.0, (mean * mean) - gaussian));
    return {mean - spread, mean + spread};
  }
};

/// Per point slot, for any mesh (Meyer and others, 2003). A point on an open border has the mean
/// curvatures of its neighbours inside, or 0. Slivers are mollified as for `laplacian`.
[[nodiscard]] ARRIS_API IndexedArray<PointIndex, PointCurvature> curvatures(const Mesh& mesh);

}  // namespace arris

#include <arris/detail/restore_macros.h>
