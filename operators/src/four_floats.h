#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace arris::detail {

/// Arithmetic on four floats at once, in a form that compilers turn into one instruction each.
struct alignas(16) FourFloats {
  std::array<float, 4> lanes;

  float& operator[](std::size_t n) { return lanes[n]; }
  float operator[](std::size_t n) const { return lanes[n]; }

  static FourFloats all(float value) { return {value, value, value, value}; }

  friend FourFloats operator+(const FourFloats& a, const FourFloats& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
  }
  friend FourFloats operator-(const FourFloats& a, const FourFloats& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
  }
  friend FourFloats operator*(const FourFloats& a, const FourFloats& b) {
    return {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]};
  }
  friend FourFloats operator/(const FourFloats& a, const FourFloats& b) {
    return {a[0] / b[0], a[1] / b[1], a[2] / b[2], a[3] / b[3]};
  }
  friend FourFloats operator*(float a, const FourFloats& b) { return all(a) * b; }
  FourFloats& operator+=(const FourFloats& b) { return *this = *this + b; }

  [[nodiscard]] FourFloats square_roots() const {
    return {std::sqrt(lanes[0]), std::sqrt(lanes[1]), std::sqrt(lanes[2]), std::sqrt(lanes[3])};
  }
};

}  // namespace arris::detail
