#include "shapes/assemble.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cmath>
#include <numbers>

namespace arris::detail {

absl::Status check_at_least(std::string_view name, int value, int least) {
  return value >= least ? absl::OkStatus()
                        : absl::InvalidArgumentError(absl::StrCat(
                              std::string(name), " must be at least ", least, ", not ", value));
}

absl::Status check_positive(std::string_view name, double value) {
  return value > 0 && std::isfinite(value)
             ? absl::OkStatus()
             : absl::InvalidArgumentError(
                   absl::StrCat(std::string(name), " must be a number above 0, not ", value));
}

absl::Status check_face_count(double faces) {
  return faces <= kMaxShapeFaces
             ? absl::OkStatus()
             : absl::InvalidArgumentError(absl::StrFormat(
                   "that resolution makes %.15g faces, and a shape may have at most %d", faces,
                   kMaxShapeFaces));
}

Vec3 outward_at(double u) {
  const double quarters = std::round(4 * u);
  const double rest = 2 * std::numbers::pi * (u - (quarters / 4));
  Vec3 outward = {-std::sin(rest), 0, -std::cos(rest)};
  for (int turns = static_cast<int>(quarters) & 3; turns > 0; --turns) {
    outward = eastward(outward);
  }
  return outward + Vec3{};  // Turns -0 into 0.
}

CornerValues corner_values(Vec3 normal, Vec3 tangent, Vec2f uv) {
  normal = normalized(normal, {0, 1, 0});
  // Unlike a subtraction, this stays at right angles where the two are nearly parallel.
  Vec3 along = cross(cross(normal, normalized(tangent)), normal);
  along = squared_length(along) > 1e-20 ? normalized(along) : perpendicular(normal);
  return {(normal + Vec3{}).as<Vec3f>(), (along + Vec3{}).as<Vec3f>(), uv};
}

}  // namespace arris::detail
