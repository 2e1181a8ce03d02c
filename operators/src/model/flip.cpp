#include <arris/operators/flip.h>
#include <arris/transform.h>

namespace arris {

absl::StatusOr<Report> flip(Mesh& mesh, const FlipOptions& /*options*/, const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  reverse_faces(mesh);
  return Report{{{"faces_flipped", mesh.face_count()}}};
}

}  // namespace arris
