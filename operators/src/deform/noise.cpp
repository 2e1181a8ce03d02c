#include <arris/operators/noise.h>

#include "deform/lattice_noise.h"

namespace arris {

double gradient_noise(Vec3 position, std::uint32_t seed) {
  return detail::lattice_noise(position, seed);
}

double Fbm::operator()(Vec3 position) const {
  double sum = 0;
  const double total = detail::for_each_octave(
      *this, [&](const detail::Octave& octave) { sum += octave.at(position, period); });
  return sum / total;
}

}  // namespace arris
