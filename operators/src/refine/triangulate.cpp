#include <arris/edit.h>
#include <arris/operators/triangulate.h>

namespace arris {

absl::StatusOr<Report> triangulate(Mesh& mesh, const TriangulateOptions& /*options*/,
                                   const Context& context) {
  constexpr std::uint32_t kFacesPerCheckpoint = 1U << 16U;
  const RawMesh raw = mesh.raw();
  const std::uint32_t slots = raw.face_slots();
  std::size_t split = 0;
  std::size_t dropped = 0;
  ARRIS_TRY(context.checkpoint(0));
  for (FaceIndex face{0}; face.value < slots; ++face.value) {
    if (raw.is_live(face) && !raw.is_triangle(face)) {
      dropped += triangulate_face(mesh, mesh.handle(face));
      if (++split % kFacesPerCheckpoint == 0) {
        ARRIS_TRY(context.checkpoint(1.0 * face.value / slots));
      }
    }
  }
  return Report{{{"faces_split", split}, {"faces_dropped", dropped}}};
}

}  // namespace arris
