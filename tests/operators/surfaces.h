#pragma once

#include <arris/edit.h>
#include <arris/measure.h>
#include <arris/mesh.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <cmath>
#include <numbers>

/// Meshes and measures that the tests of several remodelling operators share.
namespace arris::testing {

/// The unit square in two islands that meet along x = 0.5. The left has material 0 and UV = (x, y);
/// the right has material 1 and UV = (x + 10, y).
inline Mesh two_islands(std::uint32_t cells) {
  Mesh mesh = triangle_grid(cells);
  const auto uv = mesh.add_attribute(attributes::kUv);
  const auto material = mesh.add_attribute(attributes::kMaterial);
  for (const Face face : mesh.faces()) {
    const bool is_right = face_center(mesh, face).x > 0.5;
    mesh.value(material, face) = is_right ? 1 : 0;
    for (const Corner corner : mesh.corners(face)) {
      mesh.value(uv, corner).x += is_right ? 10 : 0;
    }
  }
  return mesh;
}

/// The furthest that a corner's UV is from what `two_islands` gives that place and material.
inline double island_uv_error(const Mesh& mesh) {
  double worst = 0;
  for (const Corner corner : mesh.corners()) {
    const Vec2f uv = mesh.value(mesh.find_attribute(attributes::kUv), corner);
    const int material = mesh.value(mesh.find_attribute(attributes::kMaterial), mesh.face(corner));
    const Vec3 p = mesh.position(corner);
    worst = std::max(worst, std::hypot(uv.x - p.x - (10 * material), uv.y - p.y));
  }
  return worst;
}

inline double area_of_material(const Mesh& mesh, int material) {
  double sum = 0;
  for (const Face face : mesh.faces()) {
    if (mesh.value(mesh.find_attribute(attributes::kMaterial), face) == material) {
      sum += face_area(mesh, face);
    }
  }
  return sum;
}

/// Binds each point to joint 1 by the weight that a function of its position gives, and else to 2.
template <class Weight>
void add_skin(Mesh& mesh, const Weight& weight_at) {
  const auto joints = mesh.add_attribute(attributes::kJoints);
  const auto weights = mesh.add_attribute(attributes::kWeights);
  for (const Point p : mesh.points()) {
    const auto weight = static_cast<float>(weight_at(mesh.position(p)));
    mesh.value(joints, p) = {1, 2, 0, 0};
    mesh.value(weights, p) = {weight, 1 - weight, 0, 0};
  }
}

inline double weight_of_joint_1(const Mesh& mesh, Point p) {
  const Joints joints = mesh.value(mesh.find_attribute(attributes::kJoints), p);
  const Vec4f weights = mesh.value(mesh.find_attribute(attributes::kWeights), p);
  return (joints[0] == 1 ? weights.x : 0) + (joints[1] == 1 ? weights.y : 0);
}

/// Faces that look towards the origin, which a convex shape round it has none of.
inline std::size_t inward_faces(const Mesh& mesh) {
  std::size_t count = 0;
  for (const Face face : mesh.faces()) {
    count += dot(face_normal(mesh, face), face_center(mesh, face)) <= 0 ? 1 : 0;
  }
  return count;
}

/// The share of the edges that are from 0.5 to 1.5 times a length.
inline double share_of_edges_near(const Mesh& mesh, double target) {
  double count = 0;
  for (const Edge edge : mesh.edges()) {
    count += std::abs((edge_length(mesh, edge) / target) - 1) <= 0.5 ? 1 : 0;
  }
  return count / static_cast<double>(mesh.edge_count());
}

/// A regular polygon on the unit circle in z = 0, as a fan of triangles round the origin.
inline Mesh disc(std::uint32_t sides) {
  std::vector<Vec3> positions = {{}};
  std::vector<std::vector<std::uint32_t>> faces;
  for (std::uint32_t i = 0; i < sides; ++i) {
    const double turn = 2 * std::numbers::pi * i / sides;
    positions.push_back({std::cos(turn), std::sin(turn), 0});
    faces.push_back({0, i + 1, ((i + 1) % sides) + 1});
  }
  return mesh_of(positions, faces);
}

inline double distance_to_nearest_point(const Mesh& mesh, Vec3 position) {
  double nearest = Bounds::kInfinity;
  for (const Point p : mesh.points()) {
    nearest = std::min(nearest, length(mesh.position(p) - position));
  }
  return nearest;
}

}  // namespace arris::testing
