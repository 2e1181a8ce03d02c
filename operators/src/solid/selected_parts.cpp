#include "solid/selected_parts.h"

#include <algorithm>

#include "unwelded.h"

namespace arris::solid {

bool has_rim(const Mesh& mesh, const IndexedArray<FaceIndex, std::uint8_t>& is_selected) {
  const RawMesh raw = mesh.raw();
  const auto places = places_of_points(raw);
  std::vector<std::array<bool, 2>> kinds(raw.point_slots());
  for (const CornerIndex corner : raw.corners()) {
    kinds[places[raw.point(corner)].value][is_selected[raw.face(corner)]] = true;
  }
  return std::ranges::count(kinds, std::array{true, true}) > 0;
}

absl::StatusOr<Report> on_selected_faces(Mesh& mesh, const SurfaceSelection& selection,
                                         const PartJob& job, const Context& context) {
  Mesh copy = mesh;
  ARRIS_ASSIGN(Report report, PartEdit::run(copy, selection, job,
                                            {.moves_points = false, .may_open = true}, context));
  mesh = std::move(copy);
  return report;
}

absl::StatusOr<Report> on_selected_parts(Mesh& mesh, const SurfaceSelection* selection,
                                         const PartJob& job, const Context& context) {
  if (selection_or_all(selection).is_everything()) {
    return job(mesh);
  }
  if (has_rim(mesh, selection->faces(mesh, context))) {
    return absl::FailedPreconditionError(
        "a solid has no rim, and the selected part has one; select whole parts, or everything");
  }
  return on_selected_faces(mesh, *selection, job, context);
}

}  // namespace arris::solid
