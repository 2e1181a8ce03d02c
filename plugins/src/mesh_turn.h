#pragma once

#include <arris/detail/bound_step.h>
#include <arris/operators/part_edit.h>

#include <cstdint>
#include <optional>

namespace arris::detail {

/// The error names the first point whose position is not.
absl::Status check_finite_positions(const Mesh& mesh, const Context& context);

/// All that a pipeline does to one mesh round one call of an operator: it meets the operator's
/// needs, keeps it to the selection, and renews the shading.
class MeshTurn {
 public:
  MeshTurn(const BoundStep& step, const SurfaceSelection& selection, bool keep_normals)
      : step_(step), selection_(selection), keep_normals_(keep_normals) {}

  absl::Status begin(Mesh& mesh, const Context& context);
  absl::Status end(Mesh& mesh, const Context& context);

 private:
  absl::Status narrow(Mesh& mesh, const Context& context);
  absl::Status renew_shading(Mesh& mesh, const Context& context) const;

  const BoundStep& step_;
  const SurfaceSelection& selection_;
  bool keep_normals_;
  std::optional<PartEdit> part_;
  /// Unset if there is no shading to keep fresh.
  std::optional<std::uint64_t> positions_;
  NormalsAfter normals_ = NormalsAfter::recomputed;
  bool lifts_normals_ = false;
};

/// Whether, under a selection, the unselected faces are taken out of the mesh for this step.
[[nodiscard]] bool sees_only_the_part(const BoundStep& step, const Mesh& mesh);

}  // namespace arris::detail
