#pragma once

#include <arris/operators/noise.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

// Perlin's improved noise (2002), with a hash in the place of his table so that it does not repeat.
// Every number here is part of what a seed means, and may never change.
namespace arris::detail {

/// Where a coordinate lies in the lattice.
struct LatticeCell {
  LatticeCell(double coordinate, std::uint32_t stride) {
    // Adding this leaves the nearest integer in the low bits, with no conversion to overflow.
    constexpr double kRound = 0x1.8p52;
    constexpr double kFarthest = 0x1p50;
    const double x = std::abs(coordinate) > kFarthest ? 0 : coordinate;
    const double rounded = (x - 0.5) + kRound;
    low_key = stride * static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(rounded));
    high_key = low_key + stride;
    offset = x - (rounded - kRound);
  }

  /// In a lattice that repeats after a whole number of cells; 0 is never.
  LatticeCell(double coordinate, std::uint32_t stride, double cells)
      : LatticeCell(coordinate, stride) {
    if (cells > 0) {
      const double low = std::fmod(std::round(coordinate - offset), cells);
      low_key = stride * static_cast<std::uint32_t>(low);
      high_key = low + 1 < cells ? low_key + stride : 0;
    }
  }

  [[nodiscard]] double blend(double low, double high) const {
    const double t = offset;
    return low + (t * t * t * ((t * ((t * 6) - 15)) + 10) * (high - low));
  }

  std::uint32_t low_key = 0;
  std::uint32_t high_key = 0;
  double offset = 0;
};

inline std::uint32_t scramble(std::uint32_t key) {
  key = (key ^ (key >> 16U)) * 0x9E37'79B1U;
  return (key ^ (key >> 15U)) * 0x85EB'CA77U;
}

/// An offset's dot product with one of the twelve directions to the middle of a cube's edge.
inline double slope(std::uint32_t key, Vec3 offset) {
  const auto choice = static_cast<std::int32_t>(((scramble(key) >> 16U) * 12) >> 16U);
  const double plane = choice >> 2;
  const double first = plane == 2 ? offset.y : offset.x;
  const double second = plane == 0 ? offset.y : offset.z;
  return ((1 - (2 * (choice & 1))) * first) + ((1 - (choice & 2)) * second);
}

inline constexpr std::array<std::uint32_t, 3> kStrides = {0x8DA6'B343U, 0xD816'3841U, 0xCB1A'B31FU};

inline double lattice_noise(const LatticeCell& x, const LatticeCell& y, const LatticeCell& z,
                            std::uint32_t seed) {
  constexpr double kLargest = 1.04;  // With these directions the sum stays below this.
  const std::uint32_t salt = scramble(seed + 1);
  const auto row = [&](std::uint32_t key, double dy, double dz) {
    return x.blend(slope((key + x.low_key) ^ salt, {x.offset, dy, dz}),
                   slope((key + x.high_key) ^ salt, {x.offset - 1, dy, dz}));
  };
  const auto layer = [&](std::uint32_t key, double dz) {
    return y.blend(row(key + y.low_key, y.offset, dz), row(key + y.high_key, y.offset - 1, dz));
  };
  return (1 / kLargest) * z.blend(layer(z.low_key, z.offset), layer(z.high_key, z.offset - 1));
}

inline double lattice_noise(Vec3 position, std::uint32_t seed) {
  return lattice_noise({position.x, kStrides[0]}, {position.y, kStrides[1]},
                       {position.z, kStrides[2]}, seed);
}

/// The whole number of cycles in a period that is nearest to a frequency.
inline double cycles_in(double period, double frequency) {
  return std::clamp(std::round(period * frequency), 1.0, 0x1p30);
}

/// How far through its period a coordinate is. Places a period apart get the very same bits.
inline double phase_of(double coordinate, double period) {
  const double rest = std::fmod(coordinate, period);
  return (rest < 0 ? rest + period : rest) / period;
}

struct Octave {
  [[nodiscard]] double at(Vec3 position) const {
    return amplitude * lattice_noise(frequency * position + shift, seed);
  }
  [[nodiscard]] double at(Vec3 position, Vec3 period) const {
    const auto cell = [&](int axis) -> LatticeCell {
      if (!(period[axis] > 0) || !std::isfinite(position[axis] * frequency)) {
        return {(frequency * position[axis]) + shift[axis], kStrides[axis]};
      }
      const double cycles = cycles_in(period[axis], frequency);
      return {(cycles * phase_of(position[axis], period[axis])) + shift[axis], kStrides[axis],
              cycles};
    };
    return amplitude * lattice_noise(cell(0), cell(1), cell(2), seed);
  }

  double frequency;
  double amplitude;
  Vec3 shift;
  std::uint32_t seed;
};

/// Returns what to divide the octaves' sum by.
template <class Visitor>
double for_each_octave(const Fbm& noise, const Visitor& visitor) {
  Octave octave{noise.frequency.value_or(1), 1, {}, noise.seed * 0x0100'0193U};
  double total = 0;
  for (int i = 0; i < noise.octaves; ++i) {
    // The noise is 0 on its lattice, so each octave moves its own off round coordinates.
    octave.shift += {0.3183, 0.7071, 0.5772};
    ++octave.seed;
    visitor(octave);
    total += std::abs(octave.amplitude);
    octave.frequency *= noise.lacunarity;
    octave.amplitude *= noise.gain;
  }
  return total > 0 ? total : 1;
}

}  // namespace arris::detail
