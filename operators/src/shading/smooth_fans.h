#pragma once

#include <arris/context.h>
#include <arris/mates.h>
#include <arris/mesh.h>
#include <arris/operators/normals.h>
#include <arris/parallel.h>
#include <arris/units.h>

#include <algorithm>
#include <cstddef>

namespace arris::detail {

/// The normal of a point or fan that has no face with an area.
inline constexpr Vec3f kFallbackNormal = {0, 0, 1};

/// A face's unit normal, or zero if its area is lost in rounding.
Vec3f unit_normal(RawMesh raw, FaceIndex face);

/// Tells whether two faces bend by more than an angle.
class BendLimit {
 public:
  /// Only faces that lie back to back, as at the rim of a double-sided sheet, exceed this one.
  BendLimit() = default;
  /// Fails unless the angle is from 0 to 180 degrees.
  static absl::StatusOr<BendLimit> of(Angle angle) {
    if (!(angle.degrees() >= 0 && angle.degrees() <= 180)) {
      return absl::InvalidArgumentError("the angle must be from 0 to 180 degrees");
    }
    // The slack treats alike all the sides of a prism that meet at just the angle, rounding aside.
    constexpr Angle kSlack = degrees(0.01);
    const double chord = 2 * std::sin((angle.radians() + kSlack.radians()) / 2);
    BendLimit limit;
    limit.chord_ = std::min(limit.chord_, static_cast<float>(chord * chord));
    return limit;
  }

  /// Takes unit normals. Their distance, unlike their dot product, resolves small angles.
  [[nodiscard]] bool is_exceeded(Vec3f a, Vec3f b) const { return squared_length(a - b) > chord_; }

 private:
  float chord_ = 4 - 2e-6F;
};

/// Whether two shading normals differ by more than a file's rounding.
inline bool normals_break(Vec3f a, Vec3f b) { return squared_length(a - b) > 1e-6F; }

struct FanRule {
  NormalWeight weight = NormalWeight::angle;
  BendLimit bend = {};
  bool keeps_old_breaks = false;
  bool squares_tangents = true;
  /// Sets the displacement normals on the way.
  bool sets_points = false;
};

/// Gives each smooth fan's corners its normal, and returns the number of fans. Besides what the
/// rule says, a fan ends at a sharp flag and wherever `across` finds no face.
std::size_t shade_fans(Mesh& mesh, const FanRule& rule, const Context& context);

/// Per corner slot, the normal that its fan has by its geometry alone. The mesh must have shading
/// normals, whose breaks end the fans.
Array<Vec3f> fan_normals(const Mesh& mesh, const Context& context);

/// Sets the displacement normals from a point slot on, except where the faces cancel out.
void renew_displacement_normals(Mesh& mesh, PointIndex first, const Context& context);

/// `v`, turned by the least rotation that takes one unit vector to another.
inline Vec3f turned(Vec3f v, Vec3f from, Vec3f to) {
  if (from == to || v == from) {
    return from == to ? v : to;
  }
  // Two reflections make it.
  const Vec3f mirror = normalized(from + to, perpendicular(from));
  const Vec3f mirrored = v - (2 * dot(v, mirror) * mirror);
  return mirrored - (2 * dot(mirrored, to) * to);
}

/// Turns the tangents, if there are any, to right angles with the shading normals.
void square_tangents(Mesh& mesh, const Context& context);

/// Per corner, 1 if its face and the one across its side have areas, and bend past the limit.
IndexedArray<HalfEdgeIndex, std::uint8_t> bent_sides(const Mesh& mesh, BendLimit limit,
                                                     const Context& context);

}  // namespace arris::detail
