#pragma once

#include <arris/vec.h>

namespace arris::remodel {

/// A sum of squared distances to planes, as a function of the offset from some origin. Each point
/// is the origin of its own, so a flat region costs exactly nothing however far out it lies.
class Quadric {
 public:
  /// Adds `factor` times the square of the offset's product with `normal`.
  void add_plane(Vec3 normal, double factor) {
    const Vec3 scaled = factor * normal;
    diagonal_ += {scaled.x * normal.x, scaled.y * normal.y, scaled.z * normal.z};
    mixed_ += {scaled.y * normal.z, scaled.x * normal.z, scaled.x * normal.y};
  }
  /// Adds twice the offset's product with `slope`.
  void add_slope(Vec3 slope) { linear_ += slope; }
  void add_constant(double cost) { constant_ += cost; }

  friend Quadric operator+(Quadric a, const Quadric& b) {
    a.diagonal_ += b.diagonal_;
    a.mixed_ += b.mixed_;
    a.linear_ += b.linear_;
    a.constant_ += b.constant_;
    return a;
  }

  /// The planes' total weight.
  [[nodiscard]] double weight() const { return diagonal_.x + diagonal_.y + diagonal_.z; }

  [[nodiscard]] double at_origin() const { return constant_; }
  [[nodiscard]] double at(Vec3 offset) const {
    return dot(offset, times(diagonal_, mixed_, offset) + 2 * linear_) + constant_;
  }

  /// At t times `way`, the cost is `at_origin` + 2 t `slope_along` + t^2 `bend_along`.
  [[nodiscard]] double slope_along(Vec3 way) const { return dot(linear_, way); }
  [[nodiscard]] double bend_along(Vec3 way) const {
    return dot(diagonal_, {way.x * way.x, way.y * way.y, way.z * way.z}) +
           (2 * dot(mixed_, {way.y * way.z, way.x * way.z, way.x * way.y}));
  }

  /// The same function, with its origin moved by `offset`.
  [[nodiscard]] Quadric about(Vec3 offset) const {
    Quadric moved = *this;
    moved.linear_ += times(diagonal_, mixed_, offset);
    moved.constant_ += dot(offset, moved.linear_ + linear_);
    return moved;
  }

  /// The offset of least cost. A weak pull towards `guess` settles what the planes leave open.
  [[nodiscard]] Vec3 minimum_near(Vec3 guess) const {
    constexpr double kPull = 1e-4;
    const double pull = kPull * weight();
    const Vec3 d = diagonal_ + Vec3{pull, pull, pull};
    const Vec3 m = mixed_;
    const Vec3 adjugate_diagonal = {d.y * d.z - m.x * m.x, d.x * d.z - m.y * m.y,
                                    d.x * d.y - m.z * m.z};
    const Vec3 adjugate_mixed = {m.y * m.z - m.x * d.x, m.x * m.z - m.y * d.y,
                                 m.x * m.y - m.z * d.z};
    const double determinant =
        d.x * adjugate_diagonal.x + m.z * adjugate_mixed.z + m.y * adjugate_mixed.y;
    const Vec3 slope = times(diagonal_, mixed_, guess) + linear_;
    return determinant > 0
               ? guess - (1 / determinant) * times(adjugate_diagonal, adjugate_mixed, slope)
               : guess;
  }

 private:
  /// A symmetric matrix times a vector. `mixed` holds yz, xz and xy.
  static Vec3 times(Vec3 diagonal, Vec3 mixed, Vec3 v) {
    return {diagonal.x * v.x + mixed.z * v.y + mixed.y * v.z,
            mixed.z * v.x + diagonal.y * v.y + mixed.x * v.z,
            mixed.y * v.x + mixed.x * v.y + diagonal.z * v.z};
  }

  Vec3 diagonal_;
  Vec3 mixed_;
  Vec3 linear_;
  double constant_ = 0;
};

}  // namespace arris::remodel
