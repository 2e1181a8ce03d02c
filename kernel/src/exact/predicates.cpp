#include <arris/predicates.h>
#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <array>
#include <climits>

#include "exact/filters.h"

namespace arris {
namespace {

/// It allocates only past 512 bits.
using WideInteger = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<512, 0>,
                                                  boost::multiprecision::et_off>;

/// How far each of the other positions lies from the first along an axis, in some unit that makes
/// them whole. Each axis may have its own, since that changes no sign.
template <std::size_t N>
std::array<WideInteger, N - 1> whole_offsets(const std::array<Vec3, N>& positions, int axis) {
  std::array<std::int64_t, N> digits{};
  std::array<int, N> exponents{};
  int lowest = INT_MAX;
  for (std::size_t i = 0; i < N; ++i) {
    digits[i] = static_cast<std::int64_t>(0x1p53 * std::frexp(positions[i][axis], &exponents[i]));
    lowest = digits[i] == 0 ? lowest : std::min(lowest, exponents[i]);
  }
  const auto whole = [&](std::size_t i) {
    return digits[i] == 0 ? WideInteger() : WideInteger(digits[i]) << (exponents[i] - lowest);
  };
  const WideInteger first = whole(0);
  std::array<WideInteger, N - 1> offsets;
  for (std::size_t i = 1; i < N; ++i) {
    offsets[i - 1] = whole(i) - first;
  }
  return offsets;
}

}  // namespace

int side_of_plane(Vec3 a, Vec3 b, Vec3 c, Vec3 p) {
  if (const int sign = detail::clear_side_of_plane(a, b, c, p); sign != 0) {
    return sign;
  }
  const auto is_level = [&](int axis) {
    return a[axis] == b[axis] && a[axis] == c[axis] && a[axis] == p[axis];
  };
  if (is_level(0) || is_level(1) || is_level(2) || p == a || p == b || p == c) {
    return 0;
  }
  const std::array all = {a, b, c, p};
  const auto x = whole_offsets(all, 0);
  const auto y = whole_offsets(all, 1);
  const auto z = whole_offsets(all, 2);
  return ((x[2] * (y[0] * z[1] - z[0] * y[1])) + (y[2] * (z[0] * x[1] - x[0] * z[1])) +
          (z[2] * (x[0] * y[1] - y[0] * x[1])))
      .sign();
}

int side_of_line(Vec3 a, Vec3 b, Vec3 p, int axis) {
  const int i = (axis + 1) % 3;
  const int j = (axis + 2) % 3;
  const Vec3 u = b - a;
  const Vec3 v = p - a;
  if (const int sign = detail::clear_turn(u[i], u[j], v[i], v[j]); sign != 0) {
    return sign;
  }
  if (((u[i] == 0 || v[j] == 0) && (u[j] == 0 || v[i] == 0)) || (b[i] == p[i] && b[j] == p[j])) {
    return 0;
  }
  const std::array all = {a, b, p};
  const auto x = whole_offsets(all, i);
  const auto y = whole_offsets(all, j);
  return ((x[0] * y[1]) - (y[0] * x[1])).sign();
}

}  // namespace arris
