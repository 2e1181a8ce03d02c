// Highway compiles this file once per instruction set, and picks one at run time. The arithmetic is
// in plain loops that the compiler vectorises: no branch, and every call inlined. Highway's own
// operations only interleave coordinates, which g++ does badly.

#include "lanes.h"

#include <bit>
#include <cstring>

#include "fast_angle.h"
#include "lattice_noise.h"

// These add nothing that the loops use.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lanes.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace arris::detail::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using FloatVector = hn::Vec<Floats>;

HWY_FLATTEN void weigh_by_angle(const SideLanes& HWY_RESTRICT sides,
                                WeightLanes& HWY_RESTRICT out) {
  // The weights are cotangents at first, which fit a float at any scale.
  Lanes<float> has_area;
  for (std::size_t i = 0; i < kBatchSize; ++i) {
    const Vec3 a = sides[0][i];
    const Vec3 b = sides[1][i];
    const Vec3 area = cross(a, b);
    const double size = length(area);
    const double counts = size > kFlatShare * (dot(a, a) + dot(b, b)) ? 1 : 0;
    const double scale = counts / (size + std::numeric_limits<double>::min());
    out.normals.set(i, (scale * area).as<Vec3f>());
    has_area[i] = static_cast<float>(counts);
    out.weights[0][i] = static_cast<float>(scale * dot(a, b));
    out.weights[1][i] = static_cast<float>(scale * (dot(a, a) - dot(a, b)));
    out.weights[2][i] = static_cast<float>(scale * (dot(b, b) - dot(a, b)));
  }
  for (Lanes<float>& weights : out.weights) {
    for (std::size_t i = 0; i < kBatchSize; ++i) {
      weights[i] = has_area[i] * fast_angle(1, weights[i]);
    }
  }
}

HWY_FLATTEN void add_weighed(const WeightLanes& HWY_RESTRICT weighed,
                             const std::array<Lanes<PointIndex>, 3>& points, std::size_t size,
                             SumRun& sums) {
  using Four = float __attribute__((vector_size(sizeof(NormalSum))));
  const Floats tag;
  alignas(64) Lanes<std::array<float, 4>> units;
  const auto& [x, y, z] = weighed.normals;
  for (std::size_t i = 0; i < kBatchSize; i += hn::Lanes(tag)) {
    hn::StoreInterleaved4(hn::Load(tag, &x[i]), hn::Load(tag, &y[i]), hn::Load(tag, &z[i]),
                          hn::Set(tag, 1), tag, units[i].data());
  }
  const std::span<NormalSum> own = sums.own;
  const std::uint32_t first = sums.first;
  // Corner by corner, since whole faces in turn would each wait for the last one's sums.
  for (std::size_t k = 0; k < 3; ++k) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < size; ++i) {
      const std::uint32_t place = points[k][i].value - first;
      if (place >= own.size()) [[unlikely]] {
        sums.add(points[k][i], weighed.normals[i], weighed.weights[k][i]);
        continue;
      }
      void* const total = &own[place];
      Four four;
      std::memcpy(&four, total, sizeof(Four));
      four += weighed.weights[k][i] * std::bit_cast<Four>(units[i]);
      std::memcpy(total, &four, sizeof(Four));
    }
  }
}

HWY_FLATTEN bool find_directions(std::span<const NormalSum> sums, Vec3f* HWY_RESTRICT directions) {
  const Floats tag;
  VectorLanes<float> vectors;
  alignas(64) Lanes<float> weights;
  auto& [x, y, z] = vectors;
  unsigned missing = 0;
  for (; sums.size() >= kBatchSize; sums = sums.subspan(kBatchSize), directions += kBatchSize) {
    for (std::size_t i = 0; i < kBatchSize; i += hn::Lanes(tag)) {
      FloatVector xs, ys, zs, ws;  // NOLINT(readability-isolate-declaration)
      hn::LoadInterleaved4(tag, &sums[i].sum.x, xs, ys, zs, ws);
      hn::Store(xs, tag, &x[i]);
      hn::Store(ys, tag, &y[i]);
      hn::Store(zs, tag, &z[i]);
      hn::Store(ws, tag, &weights[i]);
    }
    for (std::size_t i = 0; i < kBatchSize; ++i) {
      vectors.set(i, NormalSum{vectors[i], weights[i]}.direction());
    }
    for (std::size_t i = 0; i < kBatchSize; ++i) {
      missing |= squared_length(vectors[i]) > 0 ? 0 : 1;
    }
    for (std::size_t i = 0; i < kBatchSize; i += hn::Lanes(tag)) {
      hn::StoreInterleaved3(hn::Load(tag, &x[i]), hn::Load(tag, &y[i]), hn::Load(tag, &z[i]), tag,
                            &directions[i].x);
    }
  }
  for (const NormalSum& sum : sums) {
    *directions = sum.direction();
    missing |= squared_length(*directions++) > 0 ? 0 : 1;
  }
  return missing == 0;
}

HWY_FLATTEN void find_tangent_terms(TangentLanes& lanes) {
  const auto term = [](Vec3f direction, Vec3f a, Vec3f b, Vec3f normal) {
    const Vec3f along = direction - dot(normal, direction) * normal;
    const float angle = fast_angle(std::abs(dot(normal, cross(a, b))),
                                   dot(a, b) - (dot(normal, a) * dot(normal, b)));
    return angle / (length(along) + 1e-30F) * along;
  };
  for (std::size_t i = 0; i < kBatchSize; ++i) {
    const Vec3f a = lanes.sides[0][i];
    const Vec3f b = lanes.sides[1][i];
    const float area = (lanes.u[0][i] * lanes.v[1][i]) - (lanes.v[0][i] * lanes.u[1][i]);
    const float has_sides = (dot(a, a) > 0 ? 1.0F : 0.0F) * (dot(b, b) > 0 ? 1.0F : 0.0F) *
                            (squared_length(a - b) > 0 ? 1.0F : 0.0F);
    const float sign = has_sides * ((area > 0 ? 1.0F : 0.0F) - (area < 0 ? 1.0F : 0.0F));
    const Vec3f direction = sign * (lanes.v[1][i] * a - lanes.v[0][i] * b);
    lanes.signs[i] = sign;
    lanes.corners[0].set(i, term(direction, a, b, lanes.corners[0][i]));
    lanes.corners[1].set(i, term(direction, b - a, -a, lanes.corners[1][i]));
    lanes.corners[2].set(i, term(direction, -b, a - b, lanes.corners[2][i]));
  }
}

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

HWY_EXPORT(weigh_by_angle);
HWY_EXPORT(add_weighed);
HWY_EXPORT(find_directions);
HWY_EXPORT(find_tangent_terms);
HWY_EXPORT(sample_noise);

void weigh_by_angle(const SideLanes& sides, WeightLanes& out) {
  HWY_DYNAMIC_DISPATCH(weigh_by_angle)(sides, out);
}

void add_weighed(const WeightLanes& weighed, const std::array<Lanes<PointIndex>, 3>& points,
                 std::size_t size, SumRun& sums) {
  HWY_DYNAMIC_DISPATCH(add_weighed)(weighed, points, size, sums);
}

bool find_directions(std::span<const NormalSum> sums, Vec3f* directions) {
  return HWY_DYNAMIC_DISPATCH(find_directions)(sums, directions);
}

void find_tangent_terms(TangentLanes& lanes) { HWY_DYNAMIC_DISPATCH(find_tangent_terms)(lanes); }

void sample_noise(const Fbm& noise, const VectorLanes<double>& positions, Lanes<double>& values) {
  HWY_DYNAMIC_DISPATCH(sample_noise)(noise, positions, values);
}

}  // namespace arris::detail
#endif
