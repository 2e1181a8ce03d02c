#pragma once

#include <arris/vec.h>

#include <algorithm>
#include <cmath>

namespace arris::remodel {

/// A sum of squared distances to planes, as a function of the offset from some origin. Each point
/// is the origin of its own, so a flat region costs next to nothing however far out it lies.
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
  friend class PackedQuadric;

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

/// A quadric in half the room. Rounding its matrix to floats would put a price on sliding along a
/// tilted plane. So it keeps the Cholesky factor, whose rounding counts only when squared.
class PackedQuadric {
 public:
  PackedQuadric() = default;
  explicit PackedQuadric(const Quadric& whole)
      : linear_(Vec3f::from(whole.linear_)), constant_(static_cast<float>(whole.constant_)) {
    // A plane's matrix is singular, and this keeps its pivots above their own rounding.
    const double lift = (1e-14 * std::abs(whole.weight())) + 1e-300;
    const auto root = [&](double pivot) { return std::sqrt(std::max(pivot, 0.0) + lift); };
    const double xx = root(whole.diagonal_.x);
    const double xy = whole.mixed_.z / xx;
    const double xz = whole.mixed_.y / xx;
    const double yy = root(whole.diagonal_.y - (xy * xy));
    const double yz = (whole.mixed_.x - (xy * xz)) / yy;
    diagonal_ = Vec3f::from(Vec3{xx, yy, root(whole.diagonal_.z - (xz * xz) - (yz * yz))});
    mixed_ = Vec3f::from(Vec3{yz, xz, xy});
  }

  [[nodiscard]] Quadric unpacked() const {
    const auto [xx, yy, zz] = Vec3::from(diagonal_);
    const auto [yz, xz, xy] = Vec3::from(mixed_);
    Quadric whole;
    whole.diagonal_ = {xx * xx, (xy * xy) + (yy * yy), (xz * xz) + (yz * yz) + (zz * zz)};
    whole.mixed_ = {(xy * xz) + (yy * yz), xx * xz, xx * xy};
    whole.linear_ = Vec3::from(linear_);
    whole.constant_ = constant_;
    return whole;
  }

  /// At t times `way`, the cost is `at_origin` + 2 t `slope_along` + t^2 `bend_along`.
  [[nodiscard]] double at_origin() const { return constant_; }
  [[nodiscard]] double slope_along(Vec3 way) const { return dot(Vec3::from(linear_), way); }
  [[nodiscard]] double bend_along(Vec3 way) const {
    const auto [xx, yy, zz] = Vec3::from(diagonal_);
    const auto [yz, xz, xy] = Vec3::from(mixed_);
    return squared_length(Vec3{dot({xx, xy, xz}, way), (yy * way.y) + (yz * way.z), zz * way.z});
  }

 private:
  /// Of the upper triangular factor.
  Vec3f diagonal_;
  Vec3f mixed_;
  Vec3f linear_;
  float constant_ = 0;
};

}  // namespace arris::remodel
