#include <arris/operators/normals.h>
#include <arris/operators/tangents.h>

#include "shading/corner_lanes.h"
#include "shading/mikktspace.h"
#include "shading/morph_shading.h"
#include "shading/smooth_fans.h"

namespace arris {

void detail::square_tangents(Mesh& mesh, const Context& context) {
  const auto attribute = mesh.find_attribute(attributes::kTangent);
  const auto normals = mesh.raw_values(attributes::kNormal);
  const RawMesh raw = mesh.raw();
  parallel_for(context, attribute ? normals.size() : 0, [&](std::size_t begin, std::size_t end) {
    std::vector<CornerIndex> corners;
    for (CornerIndex c{static_cast<std::uint32_t>(begin)}; c.value < end; ++c.value) {
      if (raw.is_live(c) && !raw.is_border(c)) {
        corners.push_back(c);
      }
    }
    const auto normal_at = [&](std::size_t n) {
      return Vec4f{normals[corners[n]].x, normals[corners[n]].y, normals[corners[n]].z, 0};
    };
    square_corners(corners, normal_at, mesh.raw_values(attribute));
  });
}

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
