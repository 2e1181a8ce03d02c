#include <arris/analysis/curvatures.h>
#include <arris/mates.h>

#include <numbers>

#include "analysis/intrinsic_triangles.h"

namespace arris {
namespace {

using std::numbers::pi;

std::array<Vec3, 3> positions_of(RawMesh raw, const std::array<std::uint32_t, 3>& points) {
  return {raw.position(PointIndex{points[0]}), raw.position(PointIndex{points[1]}),
          raw.position(PointIndex{points[2]})};
}

/// Zero for a triangle so thin that its normal is only rounding.
Vec3 sound_normal(const std::array<Vec3, 3>& p) {
  const Vec3 normal = cross(p[1] - p[0], p[2] - p[0]);
  return length(normal) > 1e-7 * (squared_length(p[1] - p[0]) + squared_length(p[2] - p[0]))
             ? normalized(normal)
             : Vec3{};
}

/// The cotangent formula is the gradient of the area, which in this form no sliver can blow up.
void set_mean_curvatures(RawMesh raw, const detail::IntrinsicTriangles& triangles,
                         IndexedArray<PointIndex, PointCurvature>& found) {
  std::vector<Vec3> normals(found.size());
  std::vector<Vec3> gradients(found.size());
  std::vector<Vec3> sliver_sides(found.size());
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    const std::array points = triangles.points(t);
    const std::array p = positions_of(raw, points);
    const Vec3 normal = sound_normal(p);
    const double area = triangles.shape(t).area;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 opposite = p[(i + 2) % 3] - p[(i + 1) % 3];
      normals[points[i]] += area * normal;
      gradients[points[i]] += cross(normal, opposite) / 2;
      sliver_sides[points[i]] += normal == Vec3{} ? opposite : Vec3{};
    }
  }
  for (const PointIndex p : raw.points()) {
    const Vec3 normal = normalized(normals[p.value]);
    const Vec3 gradient = gradients[p.value] + (cross(normal, sliver_sides[p.value]) / 2);
    if (found[p].area > 0) {
      found[p].mean = (dot(gradient, normal) < 0 ? -1 : 1) * length(gradient) / (2 * found[p].area);
    }
  }
}

void copy_to_borders(RawMesh raw, const std::vector<bool>& is_on_border,
                     IndexedArray<PointIndex, PointCurvature>& found) {
  for (const PointIndex p : raw.points()) {
    if (!is_on_border[p.value]) {
      continue;
    }
    PointCurvature sum;
    for (const HalfEdgeIndex h : raw.outgoing(p)) {
      if (const PointIndex q = raw.point(twin(h)); !is_on_border[q.value]) {
        sum.area += found[q].area;
        sum.mean += found[q].area * found[q].mean;
        sum.gaussian += found[q].angle_defect;
      }
    }
    found[p].mean = sum.area > 0 ? sum.mean / sum.area : 0;
    found[p].gaussian = sum.area > 0 ? sum.gaussian / sum.area : 0;
  }
}

}  // namespace

IndexedArray<PointIndex, PointCurvature> curvatures(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const detail::IntrinsicTriangles triangles(mesh);
  IndexedArray<PointIndex, PointCurvature> found(raw.point_slots(), PointCurvature{});
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    const detail::TriangleShape shape = triangles.shape(t);
    for (std::size_t i = 0; i < 3; ++i) {
      found[{triangles.points(t)[i]}].area += shape.voronoi_area(i);
      found[{triangles.points(t)[i]}].angle_defect -= shape.angle(i);
    }
  }
  // A flat point's angles sum to a full turn, less half a turn for each edge more than it has
  // faces.
  const MateTable mates(mesh);
  std::vector<bool> is_on_border(raw.point_slots());
  std::vector<std::uint32_t> last_seen_from(raw.point_slots(), PointIndex::kNull);
  for (const PointIndex p : raw.points()) {
    int half_turns = raw.vertex(p) ? 2 : 0;
    for (const HalfEdgeIndex h : raw.outgoing(p)) {
      half_turns += raw.is_border(h) ? 0 : 1;
      half_turns -=
          std::exchange(last_seen_from[raw.point(twin(h)).value], p.value) != p.value ? 1 : 0;
      is_on_border[p.value] = is_on_border[p.value] || mates.is_open(edge_of(h));
    }
    found[p].angle_defect += half_turns * pi;
    found[p].gaussian = found[p].area > 0 ? found[p].angle_defect / found[p].area : 0;
  }
  set_mean_curvatures(raw, triangles, found);
  copy_to_borders(raw, is_on_border, found);
  return found;
}

}  // namespace arris
