#include "deform/noise_lanes.h"

#include "deform/lattice_noise.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deform/noise_lanes.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace arris::detail::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)

HWY_FLATTEN void sample_noise(const Fbm& noise, const VectorLanes<double>& HWY_RESTRICT positions,
                              Lanes<double>& HWY_RESTRICT values) {
  Lanes<double> sums{};
  const double total = for_each_octave(noise, [&](const Octave octave) {
    for (std::size_t i = 0; i < kBatchSize; ++i) {
      sums[i] += octave.at(positions[i]);
    }
  });
  for (std::size_t i = 0; i < kBatchSize; ++i) {
    values[i] = sums[i] / total;
  }
}

}  // namespace arris::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace arris::detail {

HWY_EXPORT(sample_noise);

void sample_noise(const Fbm& noise, const VectorLanes<double>& positions, Lanes<double>& values) {
  HWY_DYNAMIC_DISPATCH(sample_noise)(noise, positions, values);
}

}  // namespace arris::detail
#endif
