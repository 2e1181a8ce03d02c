#pragma once

#include <arris/operators/unwrap.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "uv/vec2.h"

namespace arris::uv {

/// An angle defect, in radians, that rounding explains.
inline constexpr double kFlat = 1e-3;
inline constexpr std::uint32_t kNone = 0xFFFF'FFFF;

/// How a map into the plane moves a triangle's two axes.
struct Jacobian {
  Vec2 x;
  Vec2 y;

  [[nodiscard]] double determinant() const { return cross(x, y); }
  [[nodiscard]] double squared_norm() const { return squared_length(x) + squared_length(y); }
};

/// A triangle with its corners at (0, 0), (base, 0) and (foot, height). A sliver is widened, so
/// that it keeps an area when its UVs are rounded to floats.
struct RestShape {
  double per_base;
  double foot;
  double per_height;
  double area;

  [[nodiscard]] Jacobian jacobian(Vec2 a, Vec2 b, Vec2 c) const {
    const Vec2 x = per_base * (b - a);
    return {x, per_height * (c - a - (foot * x))};
  }
  /// What each corner's UV adds to the Jacobian's two columns.
  [[nodiscard]] std::array<Vec2, 3> gradients() const {
    const Vec2 b = {per_base, -foot * per_base * per_height};
    return {Vec2{-b.x, -b.y - per_height}, b, Vec2{0, per_height}};
  }
};

/// The selected faces of some meshes, as triangles with a total area of 1. Side `3 t + k` of
/// triangle t leaves its corner k, and side 0 is the longest.
struct Surface {
  struct Triangle {
    std::array<std::uint32_t, 3> vertices;
    /// The side that each meets, or `kNone` at a border, a branch or a kept seam.
    std::array<std::uint32_t, 3> across;
    std::array<CornerIndex, 3> corners;
    std::uint32_t face;
  };
  struct Polygon {
    std::uint32_t mesh;
    FaceIndex index;
    std::uint32_t first_triangle;
    std::uint32_t end_triangle;
    /// Its true area, and a unit vector or zero.
    double area = 0;
    Vec3 normal = {};
  };

  /// A vertex is a fan of corners that no border or kept seam parts.
  std::vector<Vec3> positions;
  /// Per vertex, by how much its angles miss a full turn. It is 0 on a border.
  std::vector<double> defects;
  std::vector<Triangle> triangles;
  std::vector<RestShape> shapes;
  std::vector<Polygon> faces;
  /// The least base and height of a rest shape.
  double least_width = 0;

  [[nodiscard]] std::uint32_t across(std::uint32_t side) const {
    return triangles[side / 3].across[side % 3];
  }
  [[nodiscard]] Vec3 origin(std::uint32_t side) const {
    return positions[triangles[side / 3].vertices[side % 3]];
  }
  [[nodiscard]] double side_length(std::uint32_t side) const;

  void widen_slivers(double width);
  /// Makes a kept seam of each of a face's edges.
  void isolate(std::uint32_t face);
};

inline std::uint32_t next_side(std::uint32_t side) { return side % 3 == 2 ? side - 2 : side + 1; }

/// The UVs of a set, or of the first if the mesh lacks it. They may be empty.
Column<CornerIndex, const Vec2f> old_uvs(const Mesh& mesh, std::uint32_t set);
/// The faces that an edit of UVs takes, in order.
std::vector<FaceIndex> chosen_faces(const PlacedMesh& placed);

/// Fails if a position is not finite, or the area overflows.
absl::StatusOr<Surface> make_surface(std::span<const PlacedMesh> meshes, UnwrapSeams seams,
                                     std::uint32_t set);

}  // namespace arris::uv
