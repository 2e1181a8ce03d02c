#pragma once

#include <arris/operators/select.h>

#include <vector>

namespace arris::detail {

/// Per point slot, whether an unselected face has it. All false for a null selection.
inline std::vector<bool> points_of_unselected_faces(const Mesh& mesh,
                                                    const SurfaceSelection* selection,
                                                    const Context& context) {
  std::vector<bool> is_held(mesh.raw().point_slots());
  if (selection != nullptr) {
    const auto is_selected = selection->faces(mesh, context);
    for (const CornerIndex c : mesh.raw().corners()) {
      is_held[mesh.raw().point(c).value] =
          is_held[mesh.raw().point(c).value] || is_selected[mesh.raw().face(c)] == 0;
    }
  }
  return is_held;
}

}  // namespace arris::detail
