#include <arris/edit.h>
#include <arris/operators/drop_parts.h>

#include "remodel/small_parts.h"

namespace arris {

absl::StatusOr<Report> drop_parts(Mesh& mesh, const DropPartsOptions& options,
                                  const Context& context) {
  if (!(options.smaller_than.value() >= 0)) {
    return absl::InvalidArgumentError("smaller_than must be a length of at least 0");
  }
  ARRIS_TRY(context.checkpoint(0));
  const std::size_t faces = mesh.face_count();
  const std::vector<remodel::SmallPart> parts =
      remodel::find_small_parts(mesh, options.smaller_than.resolve(mesh));
  for (const remodel::SmallPart& part : parts) {
    for (const Face face : part.faces) {
      const std::vector<Point> points = snapshot(mesh.points(face));
      remove_face(mesh, face);
      for (const Point point : points) {
        if (mesh.contains(point) && !mesh.vertex(point)) {
          remove_point(mesh, point);
        }
      }
    }
  }
  Report report;
  report.add("parts_dropped", parts.size());
  report.add("faces_removed", faces - mesh.face_count());
  if (faces > 0 && mesh.face_count() == 0) {
    report.warn("every part is smaller than that, so no face is left");
  }
  return report;
}

}  // namespace arris
