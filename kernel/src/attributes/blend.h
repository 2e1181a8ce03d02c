#pragma once

#include <arris/attribute_table.h>

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

/// @file
/// How each `Interpolation` makes a value out of several, for loops that know a column's type.

namespace arris::detail {

using Sources = std::span<const WeightedRow>;

template <class T>
constexpr bool kIsContinuous = !std::is_integral_v<T> && !std::is_same_v<T, Joints>;

template <class T>
using Scalar =
    std::conditional_t<std::is_same_v<T, double> || std::is_same_v<T, Vec3>, double, float>;

template <class T>
using Parts = std::array<Scalar<T>, sizeof(T) / sizeof(Scalar<T>)>;

inline std::uint32_t heaviest(Sources sources) {
  return std::ranges::max_element(sources, {}, &WeightedRow::weight)->row;
}

/// The loops over parts are unrolled so that the sums stay in registers.
template <class T>
T mean(std::span<const T> values, Sources sources, bool is_unit) {
  constexpr std::size_t kSize = std::tuple_size_v<Parts<T>>;
  const T& first = values[sources.front().row];
  bool all_equal = true;
  std::array<double, kSize> sum{};
  for (const WeightedRow source : sources) {
    const auto parts = std::bit_cast<Parts<T>>(values[source.row]);
    all_equal &= values[source.row] == first;
    ARRIS_UNROLL(4)
    for (std::size_t i = 0; i < kSize; ++i) {
      sum[i] += source.weight * parts[i];
    }
  }
  if (all_equal) {
    return first;
  }
  if constexpr (kSize >= 3) {
    if (is_unit) {
      const auto strongest = std::bit_cast<Parts<T>>(values[heaviest(sources)]);
      const Vec3 unit = normalized(Vec3::from(sum), Vec3::from(strongest));
      sum.back() = strongest.back();
      std::tie(sum[0], sum[1], sum[2]) = std::tuple(unit.x, unit.y, unit.z);
    }
  }
  Parts<T> result;
  ARRIS_UNROLL(4)
  for (std::size_t i = 0; i < kSize; ++i) {
    result[i] = static_cast<Scalar<T>>(sum[i]);
  }
  return std::bit_cast<T>(result);
}

template <class T>
T blended(std::span<const T> values, Sources sources, Interpolation rule) {
  if constexpr (kIsContinuous<T>) {
    if (rule == Interpolation::linear || rule == Interpolation::unit_vector) {
      return mean(values, sources, rule == Interpolation::unit_vector);
    }
  }
  return values[heaviest(sources)];
}

/// The same for two equal shares, but for the last digit: UVs and directions stay floats
/// throughout.
template <class T>
T halfway(std::span<const T> values, std::uint32_t a, std::uint32_t b, Interpolation rule) {
  if constexpr (std::is_same_v<T, Vec2f>) {
    if (rule == Interpolation::linear) {
      return (0.5F * values[a]) + (0.5F * values[b]);
    }
  }
  if constexpr (std::is_same_v<T, Vec3f> || std::is_same_v<T, Vec4f>) {
    if (rule == Interpolation::unit_vector) {
      T result = values[a];
      if (result == values[b]) {
        return result;
      }
      const Vec3f sum = {result.x + values[b].x, result.y + values[b].y, result.z + values[b].z};
      if (const float size = length(sum); size > 1e-3F && size < 1e3F) {
        std::tie(result.x, result.y, result.z) =
            std::tuple(sum.x / size, sum.y / size, sum.z / size);
        return result;
      }
    }
  }
  return blended(values, std::array<WeightedRow, 2>{{{a, 0.5}, {b, 0.5}}}, rule);
}

}  // namespace arris::detail
