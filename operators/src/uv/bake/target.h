#pragma once

#include "uv/bake/source.h"
#include "uv/vec2.h"

namespace arris::uv {

/// A triangle to bake onto, in the source's space.
struct TargetTriangle {
  std::uint32_t mesh = 0;
  FaceIndex face = {};
  std::int32_t material = -1;
  std::array<Vec2, 3> uvs = {};
  std::array<Vec3, 3> positions = {};
  /// Rays go along these, which do not break at any edge.
  std::array<Vec3f, 3> directions = {};
  std::array<Vec3f, 3> normals = {};
  std::array<Vec3f, 3> tangents = {};
  float sign = 1;
  Vec3f face_normal = {};

  /// These take the shares of the three corners.
  [[nodiscard]] Vec3 position(Vec3 shares) const;
  [[nodiscard]] Find find(const BakeSource& source, Vec3 shares) const;
  /// The unit vector that a renderer would turn into this normal.
  [[nodiscard]] Vec3 in_tangent_space(Vec3 normal, Vec3 shares) const;
};

inline constexpr Vec3 kCenter = {1.0 / 3, 1.0 / 3, 1.0 / 3};

/// Gives the meshes the normals and tangents that a normal map will be read with.
absl::Status prepare_frames(std::span<const PlacedMesh> meshes, std::uint32_t set,
                            const BakeSource& source, const Context& context);

/// The triangles of the selected faces. Their meshes must have the set.
std::vector<TargetTriangle> target_triangles(std::span<const PlacedMesh> meshes, std::uint32_t set);

}  // namespace arris::uv
