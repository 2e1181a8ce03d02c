#include "uv/bake/target.h"

#include <arris/face_triangles.h>
#include <arris/uv_layout.h>

#include "unwelded.h"
#include "uv/charts/surface.h"
#include "uv/renew_tangents.h"

namespace arris::uv {
namespace {

Vec3 mean_of(const std::array<Vec3f, 3>& values, Vec3 shares) {
  return (shares.x * Vec3::from(values[0])) + (shares.y * Vec3::from(values[1])) +
         (shares.z * Vec3::from(values[2]));
}

/// Takes one mesh's triangles to the source's space.
class TriangleMaker {
 public:
  TriangleMaker(const PlacedMesh& placed, std::uint32_t set)
      : raw_(placed.mesh->raw()),
        placement_(placed.placement),
        back_(placement_.inverse()),
        uvs_(raw_uvs(*placed.mesh, set)),
        normals_(std::as_const(*placed.mesh).raw_values(attributes::kNormal)),
        tangents_(std::as_const(*placed.mesh).raw_values(attributes::kTangent)),
        materials_(std::as_const(*placed.mesh).raw_values(attributes::kMaterial)),
        places_(places_of_points(raw_)),
        sums_(raw_.point_slots(), Vec3{}) {
    FaceTriangles triangles(raw_);
    for (const FaceIndex face : raw_.faces()) {
      for (FaceTriangles::Corners corners : triangles.of(face)) {
        for (int n = 0; n < 3; ++n, std::ranges::rotate(corners, corners.begin() + 1)) {
          const auto [s, t] = sides_of(corners);
          sums_[places_[raw_.point(corners[0])]] += angle_between(s, t) * normalized(cross(s, t));
        }
      }
    }
  }

  [[nodiscard]] TargetTriangle make(std::uint32_t mesh, FaceIndex face,
                                    const FaceTriangles::Corners& corners) const {
    TargetTriangle triangle{mesh, face, materials_.empty() ? -1 : materials_[face]};
    const auto [s, t] = sides_of(corners);
    triangle.face_normal = map_normal(cross(s, t));
    for (std::size_t n = 0; n < 3; ++n) {
      const CornerIndex c = corners[n];
      triangle.uvs[n] = Vec2::from(uvs_[c]);
      triangle.positions[n] = placement_.map_position(raw_.position(c));
      // Round a double-sided sheet or a pinch, the point's normal may lead nowhere.
      const Vec3f direction = map_normal(sums_[places_[raw_.point(c)]]);
      triangle.directions[n] =
          dot(direction, triangle.face_normal) > 0.1F ? direction : triangle.face_normal;
      if (!normals_.empty() && !tangents_.empty()) {
        triangle.normals[n] = map_normal(Vec3::from(normals_[c]));
        triangle.tangents[n] =
            Vec3f::from(normalized(placement_.map_offset(Vec3::from(tangents_[c].xyz()))));
        triangle.sign = placement_.determinant() < 0 ? -tangents_[c].w : tangents_[c].w;
      }
    }
    return triangle;
  }

 private:
  [[nodiscard]] std::array<Vec3, 2> sides_of(const FaceTriangles::Corners& corners) const {
    return {raw_.position(corners[1]) - raw_.position(corners[0]),
            raw_.position(corners[2]) - raw_.position(corners[0])};
  }
  [[nodiscard]] Vec3f map_normal(Vec3 n) const {
    return Vec3f::from(normalized(Vec3{dot(back_.x, n), dot(back_.y, n), dot(back_.z, n)}));
  }

  RawMesh raw_;
  Transform placement_;
  Transform back_;
  Column<CornerIndex, const Vec2f> uvs_;
  Column<CornerIndex, const Vec3f> normals_;
  Column<CornerIndex, const Vec4f> tangents_;
  Column<FaceIndex, const std::int32_t> materials_;
  IndexedArray<PointIndex, PointIndex> places_;
  IndexedArray<PointIndex, Vec3> sums_;
};

}  // namespace

Vec3 TargetTriangle::position(Vec3 shares) const {
  return positions[0] + (shares.y * (positions[1] - positions[0])) +
         (shares.z * (positions[2] - positions[0]));
}

Find TargetTriangle::find(const BakeSource& source, Vec3 shares) const {
  return source.find(position(shares), normalized(mean_of(directions, shares), {0, 0, 1}));
}

Vec3 TargetTriangle::in_tangent_space(Vec3 normal, Vec3 shares) const {
  // MikkTSpace leaves the interpolated vectors as they are, so the frame is not orthonormal.
  const Vec3 z = mean_of(normals, shares);
  const Vec3 x = mean_of(tangents, shares);
  const Vec3 local = Transform{x, double{sign} * cross(z, x), z}.inverse().map_offset(normal);
  // Renderers that keep only x and y cannot show a normal that points behind the surface.
  return normalized(Vec3{local.x, local.y, std::max(local.z, 0.0)}, {0, 0, 1});
}

absl::Status prepare_frames(std::span<const PlacedMesh> meshes, std::uint32_t set,
                            const BakeSource& source, const Context& context) {
  for (const PlacedMesh& placed : meshes) {
    Mesh& mesh = *placed.mesh;
    const std::vector<FaceIndex> faces = chosen_faces(placed);
    if (faces.empty()) {
      continue;
    }
    // Where the mesh is the source's own surface, its bends are the source's edges, and not the
    // work of a simplifier.
    const auto lies_on_source = [&](FaceIndex face) {
      FaceTriangles triangles(mesh.raw());
      const auto [a, b, c] = triangles.of(face)[0];
      const Vec3 center =
          (mesh.raw().position(a) + mesh.raw().position(b) + mesh.raw().position(c)) / 3;
      return bool{
          source.search().nearest(placed.placement.map_position(center), {}, source.slack()).face};
    };
    ARRIS_TRY(supply_normals(mesh, lies_on_source, context));
    if (set != 0 || mesh.find_attribute(attributes::kTangentUvSet)) {
      mesh.add_attribute(attributes::kUv);
      const auto sets = mesh.raw_values(mesh.add_attribute(attributes::kTangentUvSet));
      std::ranges::for_each(faces, [&](FaceIndex face) { sets[face] = set; });
    }
    ARRIS_TRY(renew_tangents(mesh, faces, context));
  }
  return absl::OkStatus();
}

std::vector<TargetTriangle> target_triangles(std::span<const PlacedMesh> meshes,
                                             std::uint32_t set) {
  std::vector<TargetTriangle> all;
  for (std::uint32_t n = 0; n < meshes.size(); ++n) {
    const TriangleMaker maker(meshes[n], set);
    FaceTriangles triangles(meshes[n].mesh->raw());
    for (const FaceIndex face : chosen_faces(meshes[n])) {
      for (const FaceTriangles::Corners& corners : triangles.of(face)) {
        all.push_back(maker.make(n, face, corners));
      }
    }
  }
  return all;
}

}  // namespace arris::uv
