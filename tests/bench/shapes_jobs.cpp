// Shows that a cube sphere's cost per quad does not grow with its size.

#include <absl/strings/str_cat.h>
#include <arris/measure.h>
#include <arris/shapes/cube_sphere.h>

#include <cmath>
#include <numbers>

#include "harness.h"

namespace arris::bench {
namespace {

struct CostPerQuad {
  double nanoseconds;
  double peak_bytes;
};

CostPerQuad measure(int resolution) {
  const std::size_t quads = std::size_t{6} * resolution * resolution;
  const double peak = peak_bytes([&] {
    const Mesh mesh = take(cube_sphere({resolution}));
    require(mesh.face_count() == quads && mesh.edge_count() == 2 * quads &&
                std::abs(volume(mesh) - (4 * std::numbers::pi / 3)) < 1e-3,
            "the cube sphere is a whole sphere");
  });
  const double ms = best_ms([&](Timer& timer, const Context& context) {
    take(timer.time([&] { return cube_sphere({resolution}, context); }));
  });
  const CostPerQuad cost = {1e6 * ms / static_cast<double>(quads),
                            peak / static_cast<double>(quads)};
  note(absl::StrCat("cube-sphere, ", quads, " quads, time"), cost.nanoseconds, "ns per quad");
  note(absl::StrCat("cube-sphere, ", quads, " quads, peak"), cost.peak_bytes, "bytes per quad");
  return cost;
}

void bench_cube_sphere() {
  const CostPerQuad small = measure(250);
  measure(500);
  const CostPerQuad large = measure(1000);
  note("cube-sphere, 16 times the quads, time per quad", large.nanoseconds / small.nanoseconds,
       "times", 1.5);
  note("cube-sphere, 16 times the quads, memory per quad", large.peak_bytes / small.peak_bytes,
       "times", 1.1);
}

const Job kCubeSphere("cube-sphere", bench_cube_sphere);

}  // namespace
}  // namespace arris::bench
