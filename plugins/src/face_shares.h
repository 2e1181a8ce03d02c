#pragma once

#include <arris/detail/bound_step.h>

#include <cstddef>
#include <vector>

namespace arris::detail {

/// Divides a step's numbers of faces among the meshes of a scene, in proportion to the faces that
/// they have. What one mesh leaves over, or overruns, goes to those after it.
class FaceShares {
 public:
  /// `selected` has the number of each mesh's faces that the step may change.
  FaceShares(const BoundStep& step, std::vector<std::size_t> selected);

  /// Whether the step has such a count, so that a mesh depends on those before it.
  [[nodiscard]] bool has_any() const;
  /// The smallest mesh first, as it is the least able to give way.
  [[nodiscard]] std::vector<std::size_t> order() const;
  /// Sets the values for a mesh's turn.
  void assign(std::size_t mesh, BoundStep& step) const;
  void note_result(std::size_t mesh, std::size_t faces_before, std::size_t faces_after);

 private:
  const BoundStep& step_;
  std::vector<std::size_t> selected_;
  double waiting_ = 0;
  double made_ = 0;
};

}  // namespace arris::detail
