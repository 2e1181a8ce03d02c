#pragma once

#include <arris/context.h>
#include <arris/mates.h>
#include <arris/mesh.h>
#include <arris/operators/normals.h>
#include <arris/parallel.h>
#include <arris/units.h>

#include <cstddef>

namespace arris::detail {

/// Tells whether two faces bend by more than an angle.
class BendLimit {
 public:
  /// Only faces that lie back to back, as at the rim of a double-sided sheet, exceed this one.
  BendLimit() = default;
  /// Fails unless the angle is from 0 to 180 degrees.
  static absl::StatusOr<BendLimit> of(Angle angle);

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
};

/// Gives each smooth fan's corners its normal, and returns the number of fans. Besides what the
/// rule says, a fan ends at a sharp flag and wherever `across` finds no face.
absl::StatusOr<std::size_t> shade_fans(Mesh& mesh, const FanRule& rule, const Context& context);

/// Per corner slot, the normal that its fan has by its geometry alone. The mesh must have shading
/// normals, whose breaks end the fans, and is left as it was. It cannot be cancelled.
Array<Vec3f> fan_normals(Mesh& mesh, const Context& context);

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

/// Per edge, 1 if `test(h, across(h))` holds for a side of it, and otherwise 0.
template <class Test>
IndexedArray<EdgeIndex, std::uint8_t> test_edges(RawMesh raw, const MateTable& mates,
                                                 const Context& context, const Test& test) {
  IndexedArray<EdgeIndex, std::uint8_t> holds(raw.edge_slots(), 0);
  parallel_for_each<EdgeIndex>(context, raw, [&](EdgeIndex e) {
    const HalfEdgeIndex h = half_edge_of(e, raw.is_border(half_edge_of(e)) ? 1 : 0);
    const HalfEdgeIndex other = mates.across(h);
    holds[e] = other && test(h, other) ? 1 : 0;
  });
  return holds;
}

/// Per edge, 1 if its two faces both have an area and bend by more than the limit.
IndexedArray<EdgeIndex, std::uint8_t> bent_edges(const Mesh& mesh, BendLimit limit,
                                                 const Context& context);

}  // namespace arris::detail
