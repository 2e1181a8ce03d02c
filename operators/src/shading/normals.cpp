#include <arris/operators/normals.h>
#include <arris/parallel.h>

#include <algorithm>
#include <atomic>

#include "shading/face_weights.h"
#include "shading/morph_shading.h"
#include "shading/point_sums.h"
#include "shading/smooth_fans.h"

namespace arris {
namespace {

/// Where a point's faces cancel out: the mean of those that face the way its first face does. On a
/// double-sided sheet that picks the same side at every point.
Vec3f one_sided_normal(RawMesh raw, PointIndex point,
                       const IndexedArray<FaceIndex, Vec3f>& face_normals) {
  FaceIndex first;
  for (const FaceIndex face : raw.faces(point)) {
    first = face_normals[face] == Vec3f{} ? first : std::min(first, face);
  }
  if (!first) {
    return detail::kFallbackNormal;
  }
  Vec3f sum;
  for (const FaceIndex face : raw.faces(point)) {
    sum += dot(face_normals[face], face_normals[first]) > 0 ? face_normals[face] : Vec3f{};
  }
  return normalized(sum, face_normals[first]);
}

/// Gives flat faces their own normals, whose breaks will then end the fans round them.
void seed_flat_faces(Mesh& mesh, bool as_shown) {
  const RawMesh raw = mesh.raw();
  const auto groups = std::as_const(mesh).raw_values(attributes::kSmoothingGroup);
  const auto by_default = as_shown ? std::as_const(mesh).raw_values(attributes::kFlatByDefault)
                                   : Column<FaceIndex, const bool>{};
  if (groups.empty() && by_default.empty()) {
    return;
  }
  const auto normals = mesh.raw_values(mesh.add_attribute(attributes::kNormal));
  for (const FaceIndex face : raw.faces()) {
    if ((!groups.empty() && groups[face] == 0) || (!by_default.empty() && by_default[face])) {
      const Vec3f normal = detail::unit_normal(raw, face);
      for (const CornerIndex corner : raw.corners(face)) {
        normals[corner] = normal;
      }
    }
  }
}

void set_displacement_normals(Mesh& mesh, NormalWeight weight, const Context& context) {
  const RawMesh raw = mesh.raw();
  const detail::NormalSums sums = detail::sum_at_points(mesh, weight, context);
  const auto normals =
      mesh.raw_values(mesh.add_attribute(attributes::kDisplacementNormal, context));
  std::atomic<bool> some_cancel = false;
  parallel_for(context, sums.size(), [&](std::size_t begin, std::size_t end) {
    if (detail::find_directions({sums.data() + begin, end - begin}, normals.data() + begin)) {
      return;
    }
    for (PointIndex p{static_cast<std::uint32_t>(begin)}; p.value < end; ++p.value) {
      if (raw.is_live(p) && normals[p] == Vec3f{}) {
        normals[p] = detail::kFallbackNormal;
        if (sums[p].weight > 0) {
          some_cancel = true;
        }
      }
    }
  });
  if (!some_cancel) {
    return;
  }
  IndexedArray<FaceIndex, Vec3f> face_normals(raw.face_slots());
  parallel_for_each<FaceIndex>(
      context, raw, [&](FaceIndex face) { face_normals[face] = detail::unit_normal(raw, face); });
  parallel_for_each<PointIndex>(context, raw, [&](PointIndex p) {
    if (sums[p].direction() == Vec3f{}) {
      normals[p] = one_sided_normal(raw, p, face_normals);
    }
  });
}

}  // namespace

absl::StatusOr<Report> normals(Mesh& mesh, const NormalsOptions& options, const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  if (options.purpose != NormalsFor::displacement) {
    const bool are_new = !mesh.find_attribute(attributes::kNormal);
    if (are_new) {
      seed_flat_faces(mesh, options.as_shown);
    }
    ARRIS_TRY(
        detail::shade_fans(mesh, {.weight = options.weight, .keeps_old_breaks = true}, context));
    detail::square_tangents(mesh, context);
    detail::renew_morph_shading(mesh, {.adds_normals = are_new}, context);
  }
  if (options.purpose != NormalsFor::shading) {
    set_displacement_normals(mesh, options.weight, context);
  }
  return Report{};
}

absl::Status refresh_shading(Mesh& mesh, const Context& context) {
  const bool needs_normals =
      mesh.find_attribute(attributes::kTangent) && mesh.find_attribute(attributes::kUv);
  if (needs_normals || mesh.find_attribute(attributes::kNormal)) {
    ARRIS_TRY(detail::shade_fans(mesh, {.keeps_old_breaks = true}, context));
  }
  detail::follow_normals(mesh, context);
  return absl::OkStatus();
}

}  // namespace arris
