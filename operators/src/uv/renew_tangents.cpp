#include "uv/renew_tangents.h"

#include <arris/operators/tangents.h>

namespace arris::uv {

absl::Status renew_tangents(Mesh& mesh, std::span<const FaceIndex> faces, const Context& context) {
  if (faces.empty() || faces.size() == mesh.face_count()) {
    return faces.empty() ? absl::OkStatus() : tangents(mesh, {}, context).status();
  }
  const AttributeTable old = mesh.attributes<Corner>();
  ARRIS_TRY(tangents(mesh, {}, context));
  const AttributeTransfer back(mesh.attributes<Corner>(), old);
  for (const FaceIndex face : mesh.raw().faces()) {
    if (!std::ranges::binary_search(faces, face)) {
      std::ranges::for_each(mesh.raw().corners(face),
                            [&](CornerIndex c) { back.copy(c.value, c.value); });
    }
  }
  return absl::OkStatus();
}

}  // namespace arris::uv
