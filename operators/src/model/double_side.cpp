#include <arris/operators/double_side.h>
#include <arris/transform.h>

namespace arris {

absl::StatusOr<Report> double_side(Mesh& mesh, const DoubleSideOptions& /*options*/,
                                   const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  const std::size_t faces = mesh.face_count();
  ARRIS_TRY(append_back_faces(mesh));
  return Report{{{"faces_added", faces}}};
}

}  // namespace arris
