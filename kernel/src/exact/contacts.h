#pragma once

#include <arris/triangle_tree.h>

#include <array>

namespace arris::detail {

/// A triangle with an area.
struct PlacedTriangle {
  CornerTriple points;
  std::array<Vec3, 3> at;
  TriangleTree::Facing facing;
};

/// Says whether two triangles meet, and if so sets the meeting's contacts and `is_coplanar`.
bool find_contacts(const PlacedTriangle& first, const PlacedTriangle& second,
                   TriangleTree::Meeting& meeting);

}  // namespace arris::detail
