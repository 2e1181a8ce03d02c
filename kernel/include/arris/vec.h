#pragma once
#include <arris/detail/hide_macros.h>

#include <cmath>
#include <type_traits>

namespace arris {

/// A texture coordinate. v points up.
struct Vec2f {
  float x = 0;
  float y = 0;

  friend constexpr bool operator==(const Vec2f&, const Vec2f&) = default;
  friend constexpr Vec2f operator+(Vec2f a, Vec2f b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2f operator-(Vec2f a, Vec2f b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2f operator*(float s, Vec2f a) { return {s * a.x, s * a.y}; }
};

/// Three packed numbers, with the same layout under any compiler flags.
template <class T>
struct Vector3 {
  T x = 0;
  T y = 0;
  T z = 0;

  /// Converts from any vector that has `[0]` to `[2]`, such as GLM's or Eigen's.
  template <class Other>
  static constexpr Vector3 from(const Other& v) {
    return {static_cast<T>(v[0]), static_cast<T>(v[1]), static_cast<T>(v[2])};
  }

  /// Converts to any such vector: `v.as<glm::vec3>()`, `v.as<Vec3f>()`.
  template <class Other>
  [[nodiscard]] constexpr Other as() const {
    using Scalar = std::remove_cvref_t<decltype(Other{}[0])>;
    return Other{static_cast<Scalar>(x), static_cast<Scalar>(y), static_cast<Scalar>(z)};
  }

  /// As a file of floats would hold it. Converting there and back will not do: g++ 12 leaves that
  /// out when it vectorises.
  [[nodiscard]] Vector3 rounded_to_floats() const {
    const volatile auto a = static_cast<float>(x);
    const volatile auto b = static_cast<float>(y);
    const volatile auto c = static_cast<float>(z);
    return {a, b, c};
  }

  constexpr T& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
  constexpr T operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  constexpr Vector3& operator+=(Vector3 b) { return *this = *this + b; }
  constexpr Vector3& operator-=(Vector3 b) { return *this = *this - b; }
  constexpr Vector3& operator*=(T s) { return *this = s * *this; }
  constexpr Vector3& operator/=(T s) { return *this = *this / s; }

  friend constexpr bool operator==(const Vector3&, const Vector3&) = default;
  friend constexpr Vector3 operator+(Vector3 a, Vector3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend constexpr Vector3 operator-(Vector3 a, Vector3 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend constexpr Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr Vector3 operator*(T s, Vector3 a) { return {s * a.x, s * a.y, s * a.z}; }
  friend constexpr Vector3 operator*(Vector3 a, T s) { return s * a; }
  friend constexpr Vector3 operator/(Vector3 a, T s) { return {a.x / s, a.y / s, a.z / s}; }
};

using Vec3 = Vector3<double>;  ///< A position or an offset.
using Vec3f = Vector3<float>;  ///< A normal.

/// An RGBA colour, a tangent with its sign in `w`, or four skin weights.
struct Vec4f {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 0;

  [[nodiscard]] constexpr Vec3f xyz() const { return {x, y, z}; }
  friend constexpr bool operator==(const Vec4f&, const Vec4f&) = default;
};

template <class T>
constexpr T dot(Vector3<T> a, Vector3<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
constexpr Vector3<T> cross(Vector3<T> a, Vector3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
constexpr T squared_length(Vector3<T> v) {
  return dot(v, v);
}

template <class T>
T length(Vector3<T> v) {
  return std::sqrt(dot(v, v));
}

template <class T>
bool is_finite(Vector3<T> v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

/// The unit vector along `v`, or `fallback` where `v` has no direction. Never NaN.
template <class T>
Vector3<T> normalized(Vector3<T> v, Vector3<T> fallback = {}) {
  const T size = length(v);
  return size > 0 && std::isfinite(size) ? v / size : fallback;
}

/// In radians, from 0 to pi. Accurate for nearly parallel vectors too.
template <class T>
T angle_between(Vector3<T> a, Vector3<T> b) {
  return std::atan2(length(cross(a, b)), dot(a, b));
}

/// Some unit vector at right angles to `v`.
template <class T>
Vector3<T> perpendicular(Vector3<T> v) {
  const Vector3<T> axis = std::abs(v.x) < std::abs(v.z) ? Vector3<T>{1, 0, 0} : Vector3<T>{0, 0, 1};
  return normalized(cross(v, axis), Vector3<T>{1, 0, 0});
}

}  // namespace arris

#include <arris/detail/restore_macros.h>
