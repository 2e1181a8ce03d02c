#pragma once

#include <arris/material_look.h>

#include "pictures/scene.h"

namespace arris::view {

/// The looks of an asset's materials with their normal and occlusion maps; empty if none has one.
/// What cannot be read is left out, with a warning in the log.
std::vector<MaterialLook> read_reliefs(const Asset& asset, const Log& log);

/// What those maps do to one part, at a place that is given as the shares of a triangle's corners.
class Relief {
 public:
  Relief(const Part& part, std::span<const MaterialLook> looks);

  /// Takes and gives a unit normal in the scene's space. Where the mesh has no tangents, each
  /// triangle's own u axis stands in.
  [[nodiscard]] Vec3 bend(const Triangle& triangle, Vec3f shares, Vec3 normal) const;
  [[nodiscard]] float openness(const Triangle& triangle, Vec3f shares) const;

 private:
  /// Null unless the triangle has a map in the slot, and UVs for it.
  [[nodiscard]] const MaterialLook* look_with(const Triangle& triangle,
                                              MaterialLook::Slot slot) const;
  [[nodiscard]] Vec2f uv(const Triangle& triangle, Vec3f shares,
                         const MaterialLook::Map& map) const;

  const Part* part_;
  std::span<const MaterialLook> looks_;
  Column<FaceIndex, const std::int32_t> materials_;
  Column<CornerIndex, const Vec3f> normals_;
  Column<CornerIndex, const Vec4f> tangents_;
  /// By set.
  std::vector<Column<CornerIndex, const Vec2f>> uvs_;
};

}  // namespace arris::view
