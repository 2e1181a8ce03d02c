// Winding numbers: exact for the triangles nearby, and to second order for each far branch of the
// tree (Barill, Dickson, Schmidt, Levin and Jacobson, 2018).

#include <arris/surface_search.h>

#include <cmath>
#include <numbers>

#include "queries/surface_tree.h"

namespace arris {
namespace {

using FarField = detail::SurfaceTree::FarField;

/// A branch is far beyond this many times its radius.
constexpr double kFarRadii = 3.25;

FarField far_field_of(const std::array<Vec3, 3>& p) {
  const Vec3 area = cross(p[1] - p[0], p[2] - p[0]) / 2;
  return {p[0] + ((p[1] - p[0]) + (p[2] - p[0])) / 3, 0, length(area), area, {}};
}

FarField sum_of_fields(std::span<const FarField> parts, const Bounds& box) {
  FarField sum;
  Vec3 offset;
  for (const FarField& part : parts) {
    sum.area += part.area;
    sum.vector_area += part.vector_area;
    offset += part.area * (part.center - box.center());
  }
  sum.center = box.center() + (sum.area > 0 ? offset / sum.area : Vec3{});
  for (int axis = 0; axis < 3; ++axis) {
    for (const FarField& part : parts) {
      sum.moments[axis] += part.moments[axis] + (part.center - sum.center)[axis] * part.vector_area;
    }
    const double reach =
        std::max(sum.center[axis] - box.min[axis], box.max[axis] - sum.center[axis]);
    sum.squared_radius += reach * reach;
  }
  return sum;
}

void make_far_fields(const detail::SurfaceTree& surface) {
  const auto& nodes = surface.boxes.nodes();
  surface.far_fields.resize(nodes.size());
  std::vector<FarField> parts;
  for (std::size_t n = nodes.size(); n-- > 0;) {
    for (std::size_t lane = 0; lane < 4; ++lane) {
      const auto branch = nodes[n].branches[lane];
      parts.clear();
      for (std::uint32_t i = 0; i < branch.count; ++i) {
        parts.push_back(far_field_of(surface.triangles[branch.first + i].positions));
      }
      if (!branch.is_absent()) {
        surface.far_fields[n][lane] = sum_of_fields(
            branch.is_leaf() ? std::span<const FarField>(parts) : surface.far_fields[branch.first],
            nodes[n].box(lane));
      }
    }
  }
}

/// Van Oosterom and Strackee, 1983.
double solid_angle(Vec3 a, Vec3 b, Vec3 c) {
  const double la = length(a);
  const double lb = length(b);
  const double lc = length(c);
  return 2 * std::atan2(dot(a, cross(b, c)),
                        (la * lb * lc) + (dot(a, b) * lc) + (dot(b, c) * la) + (dot(c, a) * lb));
}

double solid_angle_under(const detail::SurfaceTree& surface, std::uint32_t node, Vec3 at) {
  double sum = 0;
  for (std::size_t lane = 0; lane < 4; ++lane) {
    const auto branch = surface.boxes.nodes()[node].branches[lane];
    if (branch.is_absent()) {
      continue;
    }
    const FarField& field = surface.far_fields[node][lane];
    const Vec3 r = field.center - at;
    if (const double squared = squared_length(r);
        squared > kFarRadii * kFarRadii * field.squared_radius) {
      const auto& [x, y, z] = field.moments;
      const double bend = x.x + y.y + z.z - (3 * dot(r, r.x * x + r.y * y + r.z * z) / squared);
      sum += (dot(r, field.vector_area) + bend) / (squared * std::sqrt(squared));
    } else if (branch.is_leaf()) {
      for (std::uint32_t i = 0; i < branch.count; ++i) {
        const auto& [a, b, c] = surface.triangles[branch.first + i].positions;
        sum += solid_angle(a - at, b - at, c - at);
      }
    } else {
      sum += solid_angle_under(surface, branch.first, at);
    }
  }
  return sum;
}

}  // namespace

double SurfaceSearch::winding_number(Vec3 at) const {
  const detail::SurfaceTree& surface = tree();
  std::call_once(surface.has_far_fields, make_far_fields, surface);
  return surface.triangles.empty() ? 0 : solid_angle_under(surface, 0, at) / (4 * std::numbers::pi);
}

double SurfaceSearch::signed_distance(Vec3 to) const {
  const double distance = nearest(to).distance;
  return distance > 0 && winding_number(to) > 0.5 ? -distance : distance;
}

}  // namespace arris
