#include <arris/operators/normals.h>
#include <arris/operators/tangents.h>

#include "shading/mikktspace.h"
#include "shading/morph_shading.h"

namespace arris {

absl::StatusOr<Report> tangents(Mesh& mesh, const TangentsOptions& /*options*/,
                                const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  if (!mesh.find_attribute(attributes::kUv)) {
    return mesh.face_count() == 0
               ? Report{}
               : Report{{}, {"it has no UVs, so it gets no tangents; project-uv makes some"}};
  }
  if (!mesh.find_attribute(attributes::kNormal)) {
    ARRIS_TRY(normals(mesh, {.purpose = NormalsFor::shading, .as_shown = true}, context));
  }
  detail::set_tangents(mesh, context);
  detail::renew_morph_shading(mesh, {.normals = false}, context);
  return Report{};
}

}  // namespace arris
