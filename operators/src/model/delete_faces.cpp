#include <arris/edit.h>
#include <arris/operators/delete_faces.h>

#include <algorithm>

namespace arris {

absl::StatusOr<Report> delete_faces(Mesh& mesh, const DeleteFacesOptions& options,
                                    const Context& context) {
  const SurfaceSelection& selection = selection_or_all(options.selection);
  if (selection.is_everything()) {
    return absl::FailedPreconditionError(
        "nothing would be left; put a select before it, as in select:material=glass delete");
  }
  ARRIS_TRY(context.checkpoint(0));
  const std::vector<Face> faces = selection.whole_faces(mesh);
  const auto weights = selection.weights(mesh, context);
  std::vector<Point> points = snapshot(mesh.points());
  std::erase_if(points, [&](Point p) { return !mesh.vertex(p) && weights[p.index()] <= 0.5F; });
  for (const Face face : faces) {
    remove_face(mesh, face);
  }
  std::erase_if(points, [&](Point p) { return bool{mesh.vertex(p)}; });
  for (const Point point : points) {
    remove_point(mesh, point);
  }
  return Report{{{"faces_removed", faces.size()}, {"points_removed", points.size()}}};
}

}  // namespace arris
