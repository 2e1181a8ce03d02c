// Perlin's improved noise (2002), with a hash in the place of his table so that it does not repeat.
// Every number here is part of what a seed means, and may never change.

#include <arris/operators/noise.h>

#include <algorithm>
#include <array>
#include <bit>

namespace arris {
namespace {

/// Where a coordinate lies in the lattice.
struct Cell {
  Cell(double coordinate, std::uint32_t stride) {
    // Adding this leaves the nearest integer in the low bits, with no conversion to overflow.
    constexpr double kRound = 0x1.8p52;
    constexpr double kFarthest = 0x1p50;
    const double x = std::clamp(coordinate, -kFarthest, kFarthest);
    const double rounded = (x - 0.5) + kRound;
    const auto low = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(rounded));
    const double t = x - (rounded - kRound);
    keys = {low * stride, (low + 1) * stride};
    offsets = {t, t - 1};
    fade = t * t * t * ((t * ((t * 6) - 15)) + 10);
  }

  [[nodiscard]] double blend(double low, double high) const { return low + (fade * (high - low)); }

  std::array<std::uint32_t, 2> keys{};
  std::array<double, 2> offsets{};
  double fade = 0;
};

constexpr std::array<Vec3, 12> kGradients = {{{1, 1, 0},
                                              {-1, 1, 0},
                                              {1, -1, 0},
                                              {-1, -1, 0},
                                              {1, 0, 1},
                                              {-1, 0, 1},
                                              {1, 0, -1},
                                              {-1, 0, -1},
                                              {0, 1, 1},
                                              {0, -1, 1},
                                              {0, 1, -1},
                                              {0, -1, -1}}};

std::uint32_t scramble(std::uint32_t key) {
  key = (key ^ (key >> 16U)) * 0x9E37'79B1U;
  return (key ^ (key >> 15U)) * 0x85EB'CA77U;
}

}  // namespace

double gradient_noise(Vec3 position, std::uint32_t seed) {
  constexpr double kLargest = 1.04;  // With these gradients the sum stays below this.
  const Cell x(position.x, 0x8DA6'B343U);
  const Cell y(position.y, 0xD816'3841U);
  const Cell z(position.z, 0xCB1A'B31FU);
  const std::uint32_t salt = scramble(seed + 1);
  const auto corner = [&](std::size_t i, std::size_t j, std::size_t k) {
    const std::uint64_t hash = scramble((x.keys[i] + y.keys[j] + z.keys[k]) ^ salt);
    return dot(kGradients[(hash * kGradients.size()) >> 32U],
               Vec3{x.offsets[i], y.offsets[j], z.offsets[k]});
  };
  const auto row = [&](std::size_t j, std::size_t k) {
    return x.blend(corner(0, j, k), corner(1, j, k));
  };
  return (1 / kLargest) * z.blend(y.blend(row(0, 0), row(1, 0)), y.blend(row(0, 1), row(1, 1)));
}

double Fbm::operator()(Vec3 position) const {
  // The noise is 0 on its lattice, so each octave moves its own off round coordinates.
  constexpr Vec3 kShift = {0.3183, 0.7071, 0.5772};
  double scale = frequency.value_or(1);
  double amplitude = 1;
  double sum = 0;
  double total = 0;
  for (int octave = 1; octave <= octaves; ++octave) {
    sum += amplitude * gradient_noise(scale * position + octave * kShift,
                                      (seed * 0x0100'0193U) + static_cast<std::uint32_t>(octave));
    total += std::abs(amplitude);
    scale *= lacunarity;
    amplitude *= gain;
  }
  return total > 0 ? sum / total : 0;
}

}  // namespace arris
