#include <arris/operators/normals.h>
#include <arris/operators/tangents.h>
#include <arris/parallel.h>

#include <algorithm>
#include <atomic>
#include <vector>

#include "face_weights.h"
#include "smooth_fans.h"

namespace arris {
namespace {

using detail::FaceWeigher;
using detail::NormalSum;
using Sums = IndexedArray<PointIndex, NormalSum>;

/// The terms that a run of faces adds to its points' sums.
struct Terms {
  Array<PointIndex> points;
  Array<NormalSum> values;
  std::size_t size = 0;
};

Sums sum_at_points(const Mesh& mesh, NormalWeight weight, const Context& context) {
  constexpr std::size_t kFacesPerBlock = 2048;
  const FaceWeigher::Rule rule(mesh, weight);
  Sums sums(mesh.raw().point_slots(), NormalSum{});
  std::vector<Terms> lanes(lane_count(context));
  const auto produce = [&](std::size_t begin, std::size_t end, std::size_t lane) {
    Terms& terms = lanes[lane];
    std::size_t size = 0;
    FaceWeigher(mesh, rule)
        .weigh(begin, end,
               [&](FaceIndex /*face*/, CornerIndex /*corner*/, PointIndex p, Vec3f normal,
                   float amount) {
                 if (size == terms.points.size()) [[unlikely]] {
                   terms.points.resize(size + (3 * (end - begin)));
                   terms.values.resize(terms.points.size());
                 }
                 terms.points[size] = p;
                 terms.values[size++] = {amount * normal, amount};
               });
    terms.size = size;
  };
  const auto consume = [&](std::size_t lane) {
    const Terms& terms = lanes[lane];
    for (std::size_t i = 0; i < terms.size; ++i) {
      NormalSum& total = sums[terms.points[i]];
      total = {total.sum + terms.values[i].sum, total.weight + terms.values[i].weight};
    }
  };
  parallel_in_order(context, mesh.raw().face_slots(), produce, consume, kFacesPerBlock);
  return sums;
}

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

void set_displacement_normals(Mesh& mesh, NormalWeight weight, const Context& context) {
  const RawMesh raw = mesh.raw();
  const Sums sums = sum_at_points(mesh, weight, context);
  const auto normals = mesh.raw_values(mesh.add_attribute(attributes::kDisplacementNormal));
  std::atomic<bool> some_cancel = false;
  parallel_for_each<PointIndex>(context, raw, [&](PointIndex p) {
    const bool vanishes = sums[p].vanishes();
    normals[p] = vanishes ? detail::kFallbackNormal : sums[p].unit();
    if (vanishes && sums[p].weight > 0) [[unlikely]] {
      some_cancel = true;
    }
  });
  if (!some_cancel) {
    return;
  }
  IndexedArray<FaceIndex, Vec3f> face_normals(raw.face_slots());
  parallel_for_each<FaceIndex>(
      context, raw, [&](FaceIndex face) { face_normals[face] = detail::unit_normal(raw, face); });
  parallel_for_each<PointIndex>(context, raw, [&](PointIndex p) {
    if (sums[p].vanishes()) {
      normals[p] = one_sided_normal(raw, p, face_normals);
    }
  });
}

}  // namespace

absl::StatusOr<Report> normals(Mesh& mesh, const NormalsOptions& options, const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  if (options.purpose != NormalsFor::displacement) {
    ARRIS_TRY(
        detail::shade_fans(mesh, {.weight = options.weight, .keeps_old_breaks = true}, context));
    detail::square_tangents(mesh, context);
  }
  if (options.purpose != NormalsFor::shading) {
    set_displacement_normals(mesh, options.weight, context);
  }
  return Report{};
}

absl::Status refresh_shading(Mesh& mesh, const Context& context) {
  if (mesh.find_attribute(attributes::kNormal)) {
    ARRIS_TRY(detail::shade_fans(mesh, {.keeps_old_breaks = true}, context));
  }
  if (mesh.find_attribute(attributes::kTangent) && mesh.find_attribute(attributes::kUv)) {
    return tangents(mesh, {}, context).status();
  }
  detail::square_tangents(mesh, context);
  return absl::OkStatus();
}

}  // namespace arris
