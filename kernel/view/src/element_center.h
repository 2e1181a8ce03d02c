#pragma once

#include <arris/mesh.h>

/// @file
/// Where a mark or a finding on an element goes.

namespace arris::view {

inline Vec3 center_of(RawMesh raw, PointIndex point) { return raw.position(point); }

inline Vec3 center_of(RawMesh raw, EdgeIndex edge) {
  return 0.5 * (raw.position(half_edge_of(edge, 0)) + raw.position(half_edge_of(edge, 1)));
}

inline Vec3 center_of(RawMesh raw, FaceIndex face) {
  Vec3 sum;
  double corners = 0;
  for (const CornerIndex corner : raw.corners(face)) {
    sum += raw.position(corner);
    ++corners;
  }
  return sum / corners;
}

}  // namespace arris::view
