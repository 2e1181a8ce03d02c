#pragma once

#include <arris/operators/part_edit.h>

#include <functional>

namespace arris::solid {

/// Whether a selected face and an unselected one have a point, or a position on a border, in
/// common.
[[nodiscard]] bool has_rim(const Mesh& mesh,
                           const IndexedArray<FaceIndex, std::uint8_t>& is_selected);

using PartJob = std::function<absl::StatusOr<Report>(Mesh&)>;

/// Runs a job on the selected faces alone, whatever their weights. A failure changes nothing.
absl::StatusOr<Report> on_selected_faces(Mesh& mesh, const SurfaceSelection& selection,
                                         const PartJob& job, const Context& context);

/// The same, but fails if they have a rim. A null selection is the whole mesh.
absl::StatusOr<Report> on_selected_parts(Mesh& mesh, const SurfaceSelection* selection,
                                         const PartJob& job, const Context& context);

}  // namespace arris::solid
