#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/status.h>
#include <arris/units.h>

namespace arris {

/// An affine map, as the images of the three axes and of the origin. The default is the identity.
struct Transform {
  Vec3 x = {1, 0, 0};
  Vec3 y = {0, 1, 0};
  Vec3 z = {0, 0, 1};
  Vec3 translation = {};

  static Transform translate(Vec3 offset) { return {.translation = offset}; }
  static Transform scale(Vec3 by) { return {{by.x, 0, 0}, {0, by.y, 0}, {0, 0, by.z}}; }
  /// Counter-clockwise, looking down the axis at the origin. Quarter turns are exact.
  ARRIS_API static Transform rotate(Vec3 axis, Angle angle);

  [[nodiscard]] Vec3 map_offset(Vec3 v) const { return v.x * x + v.y * y + v.z * z; }
  [[nodiscard]] Vec3 map_position(Vec3 p) const { return map_offset(p) + translation; }
  /// Negative if the map mirrors.
  [[nodiscard]] double determinant() const { return dot(x, cross(y, z)); }
  /// The map that undoes this one. It is not finite if this one flattens space.
  [[nodiscard]] Transform inverse() const {
    const double scale = 1 / determinant();
    const Vec3 a = scale * cross(y, z);
    const Vec3 b = scale * cross(z, x);
    const Vec3 c = scale * cross(x, y);
    const Vec3 t = translation;
    return {
        {a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {-dot(a, t), -dot(b, t), -dot(c, t)}};
  }
  [[nodiscard]] bool is_invertible() const {
    const Transform back = inverse();
    return is_finite(back.x + back.y + back.z + back.translation);
  }

  /// First `b`, then `a`.
  friend Transform operator*(const Transform& a, const Transform& b) {
    return {a.map_offset(b.x), a.map_offset(b.y), a.map_offset(b.z), a.map_position(b.translation)};
  }
  friend bool operator==(const Transform&, const Transform&) = default;
};

/// Maps positions, and attributes by their `Meaning`. A mirror also rewinds the faces, so that
/// outside stays outside; edge, half-edge and corner handles then go stale.
ARRIS_API void apply_transform(Mesh& mesh, const Transform& transform);

/// Turns every face over, with its normals and tangent signs. Cuts stay; edge, half-edge and corner
/// handles go stale.
ARRIS_API void reverse_faces(Mesh& mesh);

/// Adds a reversed copy of every face, as sheets of their own on the same points. Handles stay
/// live. Fails, changing nothing, if the mesh would pass `kMaxElements`.
ARRIS_API absl::Status append_back_faces(Mesh& mesh);

/// Adds a copy of `other`, joined to nothing, after the mesh's own slots. Handles stay live. Where
/// only one of the two has an attribute, the other's elements get its initial value. Fails,
/// changing nothing, if the two use one name for two types or would pass `kMaxElements`.
ARRIS_API absl::Status append(Mesh& mesh, const Mesh& other);

}  // namespace arris

#include <arris/detail/restore_macros.h>
