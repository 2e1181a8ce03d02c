#pragma once

#include <arris/mesh.h>

#include <cstddef>
#include <span>

namespace arris::detail {

/// A side of a face along a cut, and the points that a cap's side joins, running the other way.
struct CutSide {
  HalfEdge side;
  Point from;
  Point to;
};

struct CapCounts {
  std::size_t caps = 0;
  /// The sides that are in no loop.
  std::size_t open_sides = 0;
};

/// Closes the loops that the sides make, all in a plane with this normal.
CapCounts add_caps(Mesh& mesh, std::span<const CutSide> sides, Vec3 normal);

}  // namespace arris::detail
