#include "scene/stand_ins.h"

#include <arris/measure.h>

#include <algorithm>
#include <map>
#include <utility>

namespace arris::io {
namespace {

constexpr float kTolerance = 1e-3F;

Vec3f flat_normal(const Mesh& mesh, FaceIndex face) {
  return Vec3f::from(normalized(vector_area(mesh.raw(), face), Vec3{0, 0, 1}));
}

// Calls `body(corner, tangent)` round the face.
template <class Body>
void for_each_tangent(const Mesh& mesh, FaceIndex face, const Body& body) {
  const RawMesh raw = mesh.raw();
  Vec3 along_u;
  float sign = 1;
  if (const auto uvs = mesh.raw_values(attributes::kUv); !uvs.empty()) {
    const CornerIndex a = raw.half_edge(face);
    const CornerIndex b = raw.next(a);
    const CornerIndex c = raw.next(b);
    const Vec2f ab = uvs[b] - uvs[a];
    const Vec2f ac = uvs[c] - uvs[a];
    sign = ab.x * ac.y < ab.y * ac.x ? -1 : 1;
    along_u = normalized(sign * ac.y * (raw.position(b) - raw.position(a)) -
                         sign * ab.y * (raw.position(c) - raw.position(a)));
  }
  const auto normals = mesh.raw_values(attributes::kNormal);
  const Vec3f flat = flat_normal(mesh, face);
  for (const CornerIndex corner : raw.corners(face)) {
    const Vec3 normal = normalized(Vec3::from(normals.empty() ? flat : normals[corner]));
    const Vec3f unit =
        Vec3f::from(normalized(cross(cross(normal, along_u), normal), perpendicular(normal)));
    body(corner, Vec4f{unit.x, unit.y, unit.z, sign});
  }
}

}  // namespace

void give_stand_in_normals(Mesh& mesh, FaceIndex face) {
  const auto normals = mesh.raw_values(mesh.find_attribute(attributes::kNormal));
  const Vec3f flat = flat_normal(mesh, face);
  for (const CornerIndex corner : mesh.raw().corners(face)) {
    normals[corner] = flat;
  }
}

void give_stand_in_tangents(Mesh& mesh, FaceIndex face) {
  const auto tangents = mesh.raw_values(mesh.find_attribute(attributes::kTangent));
  for_each_tangent(mesh, face,
                   [&](CornerIndex corner, Vec4f tangent) { tangents[corner] = tangent; });
}

bool is_smoothed_by_groups(const Mesh& mesh) {
  const auto groups = mesh.raw_values(attributes::kSmoothingGroup);
  return !groups.empty() && mesh.attributes<Corner>().find(attributes::kNormal.name) == nullptr &&
         std::ranges::any_of(mesh.raw().faces(), [&](FaceIndex face) { return groups[face] != 0; });
}

void give_normals_of_smoothing_groups(Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const auto normals = mesh.raw_values(mesh.add_attribute(attributes::kNormal));
  const auto groups = std::as_const(mesh).raw_values(attributes::kSmoothingGroup);
  IndexedArray<CornerIndex, float> angles(normals.size());
  for (const FaceIndex face : raw.faces()) {
    give_stand_in_normals(mesh, face);
    for (const CornerIndex side : raw.corners(face)) {
      const CornerIndex corner = raw.next(side);
      angles[corner] =
          static_cast<float>(angle_between(raw.position(side) - raw.position(corner),
                                           raw.position(raw.next(corner)) - raw.position(corner)));
    }
  }
  std::map<std::uint32_t, Vec3f> sums;
  for (const PointIndex point : raw.points()) {
    sums.clear();
    for (const CornerIndex corner : raw.corners(point)) {
      sums[groups[raw.face(corner)]] += angles[corner] * normals[corner];
    }
    for (const CornerIndex corner : raw.corners(point)) {
      const std::uint32_t group = groups[raw.face(corner)];
      // The two sides of a sheet cancel out.
      if (group != 0 && length(sums[group]) > kTolerance) {
        normals[corner] = normalized(sums[group]);
      }
    }
  }
}

bool has_stand_in_normals(const Mesh& mesh, FaceIndex face) {
  const auto normals = mesh.raw_values(attributes::kNormal);
  const Vec3f flat = flat_normal(mesh, face);
  bool all = true;
  for (const CornerIndex corner : mesh.raw().corners(face)) {
    all = all && length(normals[corner] - flat) <= kTolerance;
  }
  return all;
}

bool has_stand_in_tangents(const Mesh& mesh, FaceIndex face) {
  const auto tangents = mesh.raw_values(attributes::kTangent);
  bool all = true;
  for_each_tangent(mesh, face, [&](CornerIndex corner, Vec4f tangent) {
    all = all && tangents[corner].w == tangent.w &&
          length(tangents[corner].xyz() - tangent.xyz()) <= kTolerance;
  });
  return all;
}

}  // namespace arris::io
