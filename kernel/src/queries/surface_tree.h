#pragma once

#include <arris/surface_search.h>

#include <mutex>

#include "queries/box_tree.h"

namespace arris::detail {

/// What a `SurfaceSearch` holds.
struct SurfaceTree {
  struct Triangle {
    std::array<Vec3, 3> positions;
    std::array<CornerIndex, 3> corners;
    FaceIndex face;

    [[nodiscard]] Bounds box() const {
      Bounds all;
      for (const Vec3 position : positions) {
        all.add(position);
      }
      return all;
    }
    [[nodiscard]] Vec3 position_at(const std::array<double, 3>& shares) const {
      return shares[0] * positions[0] + shares[1] * positions[1] + shares[2] * positions[2];
    }
    [[nodiscard]] SurfacePoint place(const std::array<double, 3>& shares, double distance) const {
      return {face,
              {{{corners[0].value, shares[0]},
                {corners[1].value, shares[1]},
                {corners[2].value, shares[2]}}},
              position_at(shares),
              distance};
    }
  };

  /// How the triangles of one branch look from afar.
  struct FarField {
    Vec3 center;
    double squared_radius = 0;
    double area = 0;
    Vec3 vector_area;
    /// For each axis, the sum of the vector areas times their offsets along it.
    std::array<Vec3, 3> moments;
  };

  BoxTree boxes;
  Array<Triangle> triangles;
  Bounds bounds;
  std::uint64_t revision = 0;

  /// Made when a winding number is first asked for.
  mutable std::vector<std::array<FarField, 4>> far_fields;
  mutable std::once_flag has_far_fields;
};

}  // namespace arris::detail
