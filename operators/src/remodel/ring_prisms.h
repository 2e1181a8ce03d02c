#pragma once

#include <arris/vec.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "four_floats.h"

namespace arris::remodel {

/// One that a collapse stretches. Its tip is at an end of the edge.
struct RingTriangle {
  std::uint32_t number;
  Vec3 tip;
  Vec3 left;
  Vec3 right;
};

/// Finds which triangle of a ring a place lies straight over or under, and near. It works in
/// floats, on four triangles at once, so it is quick but proves nothing.
class RingPrisms {
 public:
  void set(std::span<const RingTriangle> ring, Vec3 tip, double distance) {
    tip_ = tip;
    per_unit_ = 1 / (length(ring[0].left - tip) + length(ring[0].right - tip) + distance);
    const auto height = static_cast<float>(distance * per_unit_);
    fours_.resize((ring.size() + 3) / 4);
    for (std::size_t n = 0; n < fours_.size(); ++n) {
      const auto gather = [&](Vec3 RingTriangle::* corner) {
        const auto at = [&](std::size_t k) {
          return own(ring[std::min((4 * n) + k, ring.size() - 1)].*corner);
        };
        const std::array v = {at(0), at(1), at(2), at(3)};
        return Vectors{{v[0].x, v[1].x, v[2].x, v[3].x},
                       {v[0].y, v[1].y, v[2].y, v[3].y},
                       {v[0].z, v[1].z, v[2].z, v[3].z}};
      };
      const Vectors left = gather(&RingTriangle::left);
      const Vectors right = gather(&RingTriangle::right);
      const Vectors normal = left.cross(right);
      const Lanes squared = normal.dot(normal);
      const Lanes span = left.dot(left) + right.dot(right);
      const Lanes margin = kMargin * height * squared / span.square_roots();
      fours_[n] = {normal,      right.cross(normal), normal.cross(left),
                   -1 * margin, squared + margin,    height * height * squared};
    }
  }

  [[nodiscard]] std::optional<std::size_t> find(Vec3 place) const {
    const auto [x, y, z] = own(place);
    const Vectors at = {Lanes::all(x), Lanes::all(y), Lanes::all(z)};
    for (std::size_t n = 0; n < fours_.size(); ++n) {
      const Four& four = fours_[n];
      const Lanes height = four.normal.dot(at);
      const Lanes u = four.to_left.dot(at);
      const Lanes v = four.to_right.dot(at);
      std::array<unsigned, 4> hits = {1, 2, 4, 8};
      for (std::size_t k = 0; k < 4; ++k) {
        const auto holds = [](bool test) { return test ? ~0U : 0U; };
        hits[k] &= holds(u[k] >= four.least[k]) & holds(v[k] >= four.least[k]) &
                   holds(u[k] + v[k] <= four.most[k]) &
                   holds(height[k] * height[k] < four.ceiling[k]);
      }
      if (const unsigned bits = hits[0] | hits[1] | hits[2] | hits[3]) {
        return (4 * n) + std::countr_zero(bits);
      }
    }
    return std::nullopt;
  }

 private:
  /// A place may lie beside a triangle by about this share of the distance.
  static constexpr float kMargin = 0.25;

  using Lanes = detail::FourFloats;

  struct Vectors {
    Lanes x, y, z;
    [[nodiscard]] Lanes dot(const Vectors& b) const { return (x * b.x) + (y * b.y) + (z * b.z); }
    [[nodiscard]] Vectors cross(const Vectors& b) const {
      return {(y * b.z) - (z * b.y), (z * b.x) - (x * b.z), (x * b.y) - (y * b.x)};
    }
  };
  struct Four {
    Vectors normal;
    /// Their products with a place are the weights of the two corners, which have limits.
    Vectors to_left;
    Vectors to_right;
    Lanes least;
    Lanes most;
    Lanes ceiling;
  };

  [[nodiscard]] Vec3f own(Vec3 place) const { return Vec3f::from(per_unit_ * (place - tip_)); }

  Vec3 tip_;
  double per_unit_ = 1;
  std::vector<Four> fours_;
};

}  // namespace arris::remodel
