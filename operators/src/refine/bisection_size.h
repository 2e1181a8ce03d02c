#pragma once

#include <arris/mesh.h>

#include <limits>

namespace arris::detail {

/// The largest triangle that subdivision leaves, in squares so that no test needs a root.
struct SizeLimit {
  double squared_edge = std::numeric_limits<double>::infinity();
  double squared_area = std::numeric_limits<double>::infinity();
};

/// About how many triangles bisecting the mesh down to the limit gives. It takes time in the number
/// of faces that the mesh has now, and leaves out the splits that only keep neighbours joined.
double estimate_triangles(const Mesh& mesh, SizeLimit limit);

}  // namespace arris::detail
