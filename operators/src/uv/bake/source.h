#pragma once

#include <arris/material_look.h>
#include <arris/operators/bake.h>
#include <arris/surface_search.h>

namespace arris::uv {

using Slot = MaterialLook::Slot;

/// Where a sample meets the source.
struct Find {
  SurfacePoint place;
  /// Along the sample's direction.
  double height = 0;
  bool is_in_reach = false;
  /// Nothing within reach faces the sample's way.
  bool is_backward = false;
};

/// What is baked from. Threads may use it at once.
class BakeSource {
 public:
  /// The lengths are the options', in units.
  static absl::StatusOr<BakeSource> create(const BakeOptions& options, double distance,
                                           double reach, const Context& context);

  [[nodiscard]] double distance() const { return distance_; }
  /// More than rounding moves a place on the surface.
  [[nodiscard]] double slack() const { return slack_; }
  [[nodiscard]] const SurfaceSearch& search() const { return search_; }
  /// The numbers of one material that stands for all of the source's. It has an empty image in each
  /// slot where they need a map.
  [[nodiscard]] MaterialLook merged_look() const;

  [[nodiscard]] Find find(Vec3 origin, Vec3 direction) const;

  [[nodiscard]] const MaterialLook& look(FaceIndex face) const;
  [[nodiscard]] Vec3 face_normal(FaceIndex face) const { return face_normals_[face]; }
  /// These are linear, with maps and factors applied. A mask's alpha is moved to cut at a half.
  [[nodiscard]] Vec4f color(const SurfacePoint& at) const;
  [[nodiscard]] Vec3f emissive(const SurfacePoint& at) const;
  /// In the channels that their map has them in.
  [[nodiscard]] Vec3f metallic_roughness(const SurfacePoint& at) const;
  /// A unit vector, with the source's own normal map applied.
  [[nodiscard]] Vec3 normal(const SurfacePoint& at) const;
  /// The share of some rays that meet nothing opaque, times the source's own occlusion map.
  /// They are given about the z axis.
  [[nodiscard]] float openness(const SurfacePoint& at, std::span<const Vec3> rays) const;

 private:
  BakeSource(const BakeOptions& options, std::shared_ptr<const Mesh> mesh, double distance,
             double reach);

  [[nodiscard]] Vec2f uv(const SurfacePoint& at, Slot slot) const;
  [[nodiscard]] Vec4f sample(const SurfacePoint& at, Slot slot) const;
  [[nodiscard]] Vec3 smooth_normal(const SurfacePoint& at) const;

  const BakeOptions* options_;
  std::shared_ptr<const Mesh> mesh_;
  SurfaceSearch search_;
  SurfaceSearch occluders_;
  double distance_;
  double reach_;
  double slack_;
  IndexedArray<FaceIndex, Vec3> face_normals_;
  std::vector<Column<CornerIndex, const Vec2f>> uvs_;
  Column<CornerIndex, const Vec3f> normals_;
  Column<CornerIndex, const Vec4f> tangents_;
  Column<CornerIndex, const Vec4f> colors_;
  Column<FaceIndex, const Vec4f> face_colors_;
  Column<FaceIndex, const std::int32_t> materials_;
};

/// Gives a mesh that has no shading normals some. They are smooth, but across bends of over 30
/// degrees between faces that are both `is_crisp`.
absl::Status supply_normals(Mesh& mesh, const std::function<bool(FaceIndex)>& is_crisp,
                            const Context& context);

}  // namespace arris::uv
