#pragma once

#include <arris/measure.h>
#include <arris/testing/matchers.h>

#include <algorithm>
#include <limits>
#include <numbers>
#include <set>
#include <tuple>

namespace arris::testing {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

using std::numbers::pi;

/// The value of a result that must be OK.
template <class T>
T made(absl::StatusOr<T> result) {
  if (!result.ok()) {
    throw std::runtime_error(result.status().ToString());
  }
  return *std::move(result);
}

inline Vec2f uv_at(const Mesh& mesh, Corner corner) {
  return mesh.raw_values(attributes::kUv)[mesh.index(corner)];
}
inline Vec3 normal_at(const Mesh& mesh, Corner corner) {
  return mesh.raw_values(attributes::kNormal)[mesh.index(corner)].as<Vec3>();
}
inline Vec3 tangent_at(const Mesh& mesh, Corner corner) {
  return mesh.raw_values(attributes::kTangent)[mesh.index(corner)].xyz().as<Vec3>();
}
inline Corner next_corner(const Mesh& mesh, Corner corner) {
  return mesh.corner(mesh.next(mesh.half_edge(corner)));
}

/// Negative where the texture is mirrored.
inline double uv_area(const Mesh& mesh, Face face) {
  double twice = 0;
  for (const Corner corner : mesh.corners(face)) {
    const Vec2f a = uv_at(mesh, corner);
    const Vec2f b = uv_at(mesh, next_corner(mesh, corner));
    twice += (double{a.x} * b.y) - (double{a.y} * b.x);
  }
  return twice / 2;
}

/// The most that any face spans in u.
inline float widest_u_span(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const auto uvs = mesh.raw_values(attributes::kUv);
  float widest = 0;
  for (const FaceIndex face : raw.faces()) {
    float low = 2;
    float high = -1;
    for (const CornerIndex corner : raw.corners(face)) {
      low = std::min(low, uvs[corner].x);
      high = std::max(high, uvs[corner].x);
    }
    widest = std::max(widest, high - low);
  }
  return widest;
}

inline std::size_t distinct_position_uv_pairs(const Mesh& mesh) {
  std::set<std::tuple<double, double, double, float, float>> pairs;
  for (const Corner corner : mesh.corners()) {
    const Vec3 p = mesh.position(corner);
    pairs.emplace(p.x, p.y, p.z, uv_at(mesh, corner).x, uv_at(mesh, corner).y);
  }
  return pairs.size();
}

/// No face is mirrored, and each corner has a unit normal on its face's side and a unit tangent,
/// at right angles to it, that points the way u grows.
inline ::testing::AssertionResult has_sound_frames(const Mesh& mesh) {
  for (const Face face : mesh.faces()) {
    Vec3 along_u;
    for (const Corner corner : mesh.corners(face)) {
      const Corner next = next_corner(mesh, corner);
      along_u += double{uv_at(mesh, next).y - uv_at(mesh, corner).y} *
                 (mesh.position(corner) + mesh.position(next));
    }
    for (const Corner corner : mesh.corners(face)) {
      const Vec3 normal = normal_at(mesh, corner);
      const Vec3 tangent = tangent_at(mesh, corner);
      const bool sound =
          uv_area(mesh, face) > 0 && std::abs(length(normal) - 1) < 1e-6 &&
          std::abs(length(tangent) - 1) < 1e-6 && std::abs(dot(normal, tangent)) < 1e-6 &&
          dot(normal, face_normal(mesh, face)) > 0.4 && dot(tangent, normalized(along_u)) > 0.4 &&
          mesh.raw_values(attributes::kTangent)[mesh.index(corner)].w == 1;
      if (!sound) {
        return ::testing::AssertionFailure()
               << to_string(face) << " has UV area " << uv_area(mesh, face) << ", normal "
               << ::testing::PrintToString(normal) << " and tangent "
               << ::testing::PrintToString(tangent);
      }
    }
  }
  return ::testing::AssertionSuccess();
}

}  // namespace arris::testing
