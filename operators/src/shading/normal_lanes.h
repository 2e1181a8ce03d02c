#pragma once

#include <arris/handle.h>

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "lanes.h"

namespace arris::detail {

/// A face whose area is below this share of its size squared has no trustworthy normal.
inline constexpr double kFlatShare = 1e-10;

/// Each triangle's sides from its first corner to its second and to its third.
using SideLanes = std::array<VectorLanes<double>, 2>;

/// A triangle with no area has a zero normal and zero weights.
struct WeightLanes {
  VectorLanes<float> normals;
  std::array<Lanes<float>, 3> weights{};
};

/// Weighs each corner by its angle.
void weigh_by_angle(const SideLanes& sides, WeightLanes& out);

/// A weighted sum of unit normals.
struct alignas(16) NormalSum {
  Vec3f sum;
  float weight = 0;

  void add(const NormalSum& other) { *this = {sum + other.sum, weight + other.weight}; }
  void add(Vec3f normal, float amount) { add({amount * normal, amount}); }

  /// The unit vector along the sum; zero if so little is left that its direction is rounding noise.
  [[nodiscard]] Vec3f direction() const {
    constexpr double kShare = 1e-4;
    const double size = length(sum.as<Vec3>());
    const double counts = size > kShare * weight ? 1 : 0;
    return (counts / (size + std::numeric_limits<double>::min()) * sum.as<Vec3>()).as<Vec3f>();
  }
};

/// Adds to the sums of a run of points, and sets aside what is meant for any other.
struct SumRun {
  struct Stray {
    NormalSum term;
    PointIndex point;
  };

  void add(PointIndex point, Vec3f normal, float weight) {
    const bool is_own = point.value - first < own.size();
    (is_own ? own[point.value - first] : strays.emplace_back(Stray{{}, point}).term)
        .add(normal, weight);
  }

  std::span<NormalSum> own;
  std::uint32_t first = 0;
  std::vector<Stray> strays = {};
};

/// Adds the corners of the first `size` triangles to their points' sums.
void add_weighed(const WeightLanes& weighed, const std::array<Lanes<PointIndex>, 3>& points,
                 std::size_t size, SumRun& sums);

/// Sets each sum's `direction`, and says whether all have one.
bool find_directions(std::span<const NormalSum> sums, Vec3f* directions);

}  // namespace arris::detail
