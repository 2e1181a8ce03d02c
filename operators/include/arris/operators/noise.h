#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/vec.h>

#include <cstdint>
#include <optional>

namespace arris {

/// Smooth gradient noise from -1 to 1, with about one feature per unit. A seed's values are the
/// same on every machine and in every release.
[[nodiscard]] ARRIS_API double gradient_noise(Vec3 position, std::uint32_t seed = 0);

/// Fractal noise: a sum of ever finer and fainter gradient noise, from -1 to 1.
struct Fbm {
  /// Cycles per unit. Unset, it is 4 per bounding-box diagonal in `displace`, and 1 elsewhere.
  std::optional<double> frequency = {};
  /// From 1 to 32.
  int octaves = 4;
  /// Each octave's frequency over the last one's.
  double lacunarity = 2;
  /// Each octave's amplitude over the last one's.
  double gain = 0.5;
  std::uint32_t seed = 0;
  /// The lengths along x, y and z after which it repeats; 0 is never. Along such an axis, each
  /// octave's frequency is rounded to a whole number of cycles.
  Vec3 period = {};

  [[nodiscard]] ARRIS_API double operator()(Vec3 position) const;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
