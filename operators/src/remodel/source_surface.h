#pragma once

#include <arris/mates.h>
#include <arris/mesh.h>
#include <arris/nearest.h>

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "edge_traits.h"

namespace arris::remodel {

/// The triangles of a mesh as they were before an operator changed it.
///
/// It searches by spreading over the surface from a face nearby. Unlike a tree, that never jumps
/// to another sheet or over a seam, and takes constant time for a short move.
class SourceSurface {
 public:
  /// No search crosses an edge with any of the `barriers`.
  SourceSurface(const Mesh& mesh, const MateTable& mates, const EdgeTraits& traits,
                Traits barriers);

  /// The weights follow `corners(face)`.
  struct Place : TrianglePlace {
    FaceIndex face;
  };

  /// The nearest place to `target` that can be reached from `start` without a long detour.
  /// It settles for the first place within a squared distance of `near_enough`.
  Place nearest(Vec3 target, FaceIndex start, double near_enough = 0);

  /// Its length is twice the face's area.
  [[nodiscard]] Vec3 normal(FaceIndex face) const {
    const auto& [a, b, c] = triangles_[face].corners;
    return cross(b - a, c - a);
  }

 private:
  struct Triangle {
    std::array<Vec3, 3> corners;
    std::array<FaceIndex, 3> neighbors;
    std::uint32_t last_search;
  };

  IndexedArray<FaceIndex, Triangle> triangles_;
  std::vector<std::pair<double, FaceIndex>> frontier_;
  std::uint32_t search_ = 0;
};

}  // namespace arris::remodel
