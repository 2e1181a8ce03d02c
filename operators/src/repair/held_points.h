#pragma once

#include <arris/operators/select.h>

#include <vector>

#include "unflagged_faces.h"

namespace arris::detail {

/// Per point slot, whether an unselected face has it. All false for a null selection.
inline std::vector<bool> points_of_unselected_faces(const Mesh& mesh,
                                                    const SurfaceSelection* selection,
                                                    const Context& context) {
  std::vector<bool> is_held(mesh.raw().point_slots());
  if (selection != nullptr) {
    for (const FaceIndex face : unflagged_faces(mesh.raw(), selection->faces(mesh, context))) {
      for (const PointIndex point : mesh.raw().points(face)) {
        is_held[point.value] = true;
      }
    }
  }
  return is_held;
}

}  // namespace arris::detail
