#pragma once

#include <array>
#include <cstddef>

namespace arris::io::gltf {

/// The scale and offset of a texture, with v pointing down as in glTF.
struct UvTransform {
  std::array<double, 2> scale = {1, 1};
  std::array<double, 2> offset = {0, 0};

  /// The same map for a v that points up, or back again.
  [[nodiscard]] UvTransform flipped() const {
    return {scale, {offset[0], 1 - scale[1] - offset[1]}};
  }
  /// What is left of this map once `first` has been applied.
  [[nodiscard]] UvTransform after(const UvTransform& first) const {
    const std::array rest = {scale[0] / first.scale[0], scale[1] / first.scale[1]};
    return {rest,
            {offset[0] - (rest[0] * first.offset[0]), offset[1] - (rest[1] * first.offset[1])}};
  }
  [[nodiscard]] double map(double value, std::size_t axis) const {
    return (scale[axis] * value) + offset[axis];
  }

  /// First `b`, then `a`.
  friend UvTransform operator*(const UvTransform& a, const UvTransform& b) {
    return {{a.scale[0] * b.scale[0], a.scale[1] * b.scale[1]},
            {a.map(b.offset[0], 0), a.map(b.offset[1], 1)}};
  }
  friend bool operator==(const UvTransform&, const UvTransform&) = default;
};

}  // namespace arris::io::gltf
