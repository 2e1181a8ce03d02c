#pragma once

#include <arris/mesh.h>

#include <array>
#include <vector>

#include "remodel/collapse_ring.h"

namespace arris::remodel {

/// Measures what a collapse does to UVs, colours, skin weights and morph offsets, as a distance, so
/// that it can be weighed against the change of shape.
class AttributeDrift {
 public:
  /// The mesh must keep its columns while this lasts.
  explicit AttributeDrift(const Mesh& mesh);

  /// Whether the mesh has none of those attributes.
  [[nodiscard]] bool empty() const { return on_corners_.empty() && on_points_.empty() && !joints_; }

  /// The squared difference between the values at the two ends of `h` and those that the surface
  /// would have there, after a collapse to `position` with the values of a share `t` along `h`.
  [[nodiscard]] double squared(const CollapseRing& ring, HalfEdgeIndex h, double t,
                               Vec3 position) const;

 private:
  struct Channel {
    const AttributeColumn* column;
    double length_per_unit;
  };
  /// The weights of an end, the other end and a triangle's far corners in the change at that end.
  using Mix = std::array<double, 4>;

  [[nodiscard]] double at_end(const CollapseRing& ring, HalfEdgeIndex from_end, double share,
                              Vec3 position) const;
  [[nodiscard]] double of_skin(const std::array<std::uint32_t, 4>& points, const Mix& mix) const;

  const Mesh& mesh_;
  std::vector<Channel> on_corners_;
  std::vector<Channel> on_points_;
  Attribute<Point, Joints> joints_;
  Attribute<Point, Vec4f> weights_;
  double size_;
};

}  // namespace arris::remodel
