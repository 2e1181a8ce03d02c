#pragma once

#include <arris/vec.h>
#include <boost/multiprecision/cpp_int.hpp>

#include <array>
#include <cstdint>
#include <span>

#include "solid/soup.h"

namespace arris::solid {

/// A line within a triangle's plane: through two points, with `kNone` after them, or where the
/// plane of three points meets it.
using Line = CornerTriple;

/// How a point is made from input points alone, so that no error builds up. One place may have
/// several.
struct Recipe {
  /// One point; two lines that cross; a line and a plane; or three planes. The rest is `kNone`.
  std::array<std::uint32_t, 9> points;

  static Recipe at(std::uint32_t point);
  /// Where two lines cross. `plane` holds both, and counts only if neither is through two points.
  static Recipe crossing(Line a, Line b, const CornerTriple& plane);

  [[nodiscard]] bool is_input() const { return points[1] == kNone; }

  friend bool operator==(const Recipe&, const Recipe&) = default;
  template <class Hash>
  // NOLINTNEXTLINE(readability-identifier-naming): Abseil looks for this name.
  friend Hash AbslHashValue(Hash hash, const Recipe& recipe) {
    return Hash::combine_contiguous(std::move(hash), recipe.points.data(), recipe.points.size());
  }
};

/// A rational place, as three integers over a positive one.
class ExactPoint {
 public:
  /// It allocates only past 512 bits.
  using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<512, 0>,
                                                boost::multiprecision::et_off>;

  explicit ExactPoint(Vec3 position);
  ExactPoint(const Recipe& recipe, std::span<const Vec3> positions);
  /// The mean of three points, by whole weights.
  ExactPoint(const std::array<ExactPoint, 3>& points, const std::array<int, 3>& weights);

  /// The nearest doubles.
  [[nodiscard]] Vec3 rounded() const;

  /// As the kernel's predicates of these names.
  friend int side_of_line(const ExactPoint& a, const ExactPoint& b, const ExactPoint& p, int axis);
  friend int side_of_plane(const std::array<Vec3, 3>& plane, const ExactPoint& p);
  friend bool operator==(const ExactPoint& a, const ExactPoint& b);

 private:
  std::array<Integer, 3> over_;
  Integer under_;
};

/// The sign of `side_of_line` for the places that these positions are rounded from, or 0 if errors
/// of a few units in the last place of `reach` could decide it.
[[nodiscard]] int clear_side_of_line(Vec3 a, Vec3 b, Vec3 p, int axis, double reach);

/// The largest size of a coordinate.
inline double reach_of(Vec3 p) { return std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)}); }
inline double reach_of(const Bounds& box) {
  return box.empty() ? 0 : std::max(reach_of(box.min), reach_of(box.max));
}

}  // namespace arris::solid
