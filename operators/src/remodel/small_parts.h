#pragma once

#include <arris/mesh.h>

#include <vector>

namespace arris::remodel {

/// Faces that hang together, by their points or by borders that coincide.
struct SmallPart {
  /// The diagonal of its box.
  double size = 0;
  std::vector<Face> faces = {};
};

/// Those that are smaller than a length and have no point that is `attributes::kHeld`.
[[nodiscard]] std::vector<SmallPart> find_small_parts(const Mesh& mesh, double size);

}  // namespace arris::remodel
