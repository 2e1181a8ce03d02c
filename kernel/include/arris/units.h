#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <numbers>

namespace arris {

class Mesh;

/// Write `degrees(30)` or `radians(0.5)`: a bare number does not convert.
class Angle {
 public:
  constexpr Angle() = default;

  [[nodiscard]] constexpr double degrees() const { return degrees_; }
  [[nodiscard]] constexpr double radians() const { return degrees_ * (std::numbers::pi / 180); }
  friend constexpr bool operator==(const Angle&, const Angle&) = default;
  friend constexpr Angle degrees(double value);

 private:
  double degrees_ = 0;
};

constexpr Angle degrees(double value) {
  Angle angle;
  angle.degrees_ = value;
  return angle;
}

constexpr Angle radians(double value) { return degrees(value * (180 / std::numbers::pi)); }

/// A plain number is in the mesh's units; `percent(2)` is a share of the diagonal of the box
/// round its surface.
class Length {
 public:
  constexpr Length(double absolute = 0) : value_(absolute) {}

  /// The number as written: units, or percent.
  [[nodiscard]] constexpr double value() const { return value_; }
  [[nodiscard]] constexpr bool is_percent() const { return is_percent_; }

  /// The length in units, for a mesh as it is now or for a known diagonal.
  [[nodiscard]] ARRIS_API double resolve(const Mesh& mesh) const;
  [[nodiscard]] constexpr double resolve(double diagonal) const {
    return is_percent_ ? value_ / 100 * diagonal : value_;
  }

  friend constexpr bool operator==(const Length&, const Length&) = default;
  friend constexpr Length percent(double value);

 private:
  double value_ = 0;
  bool is_percent_ = false;
};

constexpr Length percent(double value) {
  Length length(value);
  length.is_percent_ = true;
  return length;
}

}  // namespace arris

#include <arris/detail/restore_macros.h>
