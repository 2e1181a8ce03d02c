#pragma once

#include "operators/jobs_on_meshes.h"
#include "operators/solids.h"
#include "operators/surface_checks.h"
#include "support/jobs.h"

namespace arris::testing {

inline Mesh unit_block(Vec3 low = {}) { return block(low, low + Vec3{1, 1, 1}); }

inline Mesh turned_ball() {
  return placed(ball(3),
                Transform::translate({0.6, 0.3, 0.2}) * Transform::rotate({1, 2, 3}, degrees(17)));
}

/// Gives a mesh values that are linear in position, and one material.
inline Mesh linearly_dressed(Mesh mesh, int material) {
  const auto uv = mesh.add_attribute(attributes::kUv);
  const auto color = mesh.add_attribute(attributes::kColor);
  const auto weights = mesh.add_attribute(attributes::kWeights);
  const auto joints = mesh.add_attribute(attributes::kJoints);
  for (const Corner corner : mesh.corners()) {
    const auto p = mesh.position(corner).as<Vec3f>();
    mesh.value(uv, corner) = {p.x + static_cast<float>(10 * material), p.y - p.z};
    mesh.value(color, corner) = {p.z, p.x, static_cast<float>(material), 1};
    mesh.value(joints, mesh.point(corner)) = {1, 2, 0, 0};
    mesh.value(weights, mesh.point(corner)) = {0.8F + (p.x / 20), 0.2F - (p.x / 20), 0, 0};
  }
  std::ranges::fill(mesh.raw_values(mesh.add_attribute(attributes::kMaterial)), material);
  return mesh;
}

inline double area_beyond(const Mesh& mesh, int axis, double limit) {
  double sum = 0;
  for (const Face face : mesh.faces()) {
    sum += face_center(mesh, face)[axis] > limit ? face_area(mesh, face) : 0;
  }
  return sum;
}

}  // namespace arris::testing
