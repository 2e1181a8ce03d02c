#pragma once

#include <arris/mesh.h>

#include <vector>

namespace arris::detail {

/// A loop of distinct points, in the order of the face that would fill it.
using Rim = std::vector<PointIndex>;

/// Parts a path into loops wherever it returns to a point. Says whether none of it was left over.
bool add_loops(const std::vector<PointIndex>& path, std::vector<Rim>& rims);

struct Rims {
  std::vector<Rim> closed;
  /// The runs of borders that end at a branch or a change of winding, or are `attributes::kHeld`.
  std::size_t unclosed = 0;
};

/// Where borders touch, they are followed so that the holes are least: the cracks between two
/// patches are holes, and the patches' own outlines are not.
[[nodiscard]] Rims find_rims(const Mesh& mesh);

}  // namespace arris::detail
