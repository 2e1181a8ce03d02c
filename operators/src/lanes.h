#pragma once

#include <arris/handle.h>
#include <arris/vec.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

/// The arithmetic of the hot loops, on fixed batches. Each call runs on the widest vectors that the
/// processor has, and gives the same bits on all of them.
namespace arris {
struct Fbm;
}

namespace arris::detail {

/// Few enough that a batch's arrays stay in the first-level cache.
inline constexpr std::size_t kBatchSize = 128;

template <class T>
using Lanes = std::array<T, kBatchSize>;

/// A vector per lane, stored by coordinate so that loops over the lanes vectorise.
template <class T>
struct alignas(64) VectorLanes {
  Lanes<T> x{};
  Lanes<T> y{};
  Lanes<T> z{};

  Vector3<T> operator[](std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
  void set(std::size_t lane, Vector3<T> v) {
    x[lane] = v.x;
    y[lane] = v.y;
    z[lane] = v.z;
  }
};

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

struct TangentLanes {
  std::array<VectorLanes<float>, 2> sides;
  /// The same two sides in UV space.
  std::array<Lanes<float>, 2> u{};
  std::array<Lanes<float>, 2> v{};
  /// Each corner's normal on the way in. On the way out, the direction of increasing u, off that
  /// normal and as long as the corner's angle seen along it.
  std::array<VectorLanes<float>, 3> corners;
  /// The sign of the UV area; 0 if there is none, or a side has no length.
  Lanes<float> signs{};
};

void find_tangent_terms(TangentLanes& lanes);

void sample_noise(const Fbm& noise, const VectorLanes<double>& positions, Lanes<double>& values);

}  // namespace arris::detail
