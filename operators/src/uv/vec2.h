#pragma once

#include <arris/measure.h>

#include <algorithm>
#include <cmath>

namespace arris::uv {

struct Vec2 {
  double x = 0;
  double y = 0;

  static Vec2 from(Vec2f v) { return {v.x, v.y}; }

  [[nodiscard]] Vec2f as_floats() const { return {static_cast<float>(x), static_cast<float>(y)}; }

  Vec2& operator+=(Vec2 b) { return *this = *this + b; }
  Vec2& operator-=(Vec2 b) { return *this = *this - b; }
  friend bool operator==(const Vec2&, const Vec2&) = default;
  friend Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec2 operator*(double s, Vec2 a) { return {s * a.x, s * a.y}; }
  friend double dot(Vec2 a, Vec2 b) { return (a.x * b.x) + (a.y * b.y); }
  friend double cross(Vec2 a, Vec2 b) { return (a.x * b.y) - (a.y * b.x); }
  friend double squared_length(Vec2 a) { return dot(a, a); }
  friend double length(Vec2 a) { return std::sqrt(dot(a, a)); }
};

/// A quarter turn counter-clockwise.
inline Vec2 left_of(Vec2 v) { return {-v.y, v.x}; }
/// By the turn that takes the x axis to `by`, and scaled by its length.
inline Vec2 turned(Vec2 v, Vec2 by) { return (v.x * by) + (v.y * left_of(by)); }
/// The x axis, for a vector that has no direction.
inline Vec2 direction_of(Vec2 v) { return length(v) > 0 ? (1 / length(v)) * v : Vec2{1, 0}; }

/// How far along a segment, from 0 to 1, its nearest place to `p` lies.
inline double nearest_along(Vec2 from, Vec2 to, Vec2 p) {
  const double along = dot(p - from, to - from);
  return along <= 0 ? 0 : std::min(along / squared_length(to - from), 1.0);
}

/// The default is empty.
struct Box2 {
  Vec2 min = {Bounds::kInfinity, Bounds::kInfinity};
  Vec2 max = {-Bounds::kInfinity, -Bounds::kInfinity};

  void add(Vec2 p) {
    min = {std::min(min.x, p.x), std::min(min.y, p.y)};
    max = {std::max(max.x, p.x), std::max(max.y, p.y)};
  }
  [[nodiscard]] Vec2 size() const { return max - min; }
  [[nodiscard]] Box2 grown(double by) const { return {min - Vec2{by, by}, max + Vec2{by, by}}; }
  [[nodiscard]] bool touches(const Box2& other) const {
    return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y &&
           other.min.y <= max.y;
  }
};

}  // namespace arris::uv
