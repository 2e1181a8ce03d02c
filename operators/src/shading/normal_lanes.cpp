#include "shading/normal_lanes.h"

#include <bit>
#include <cstring>

#include "shading/fast_angle.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shading/normal_lanes.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace arris::detail::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)

// Highway's own operations only interleave coordinates, which g++ does badly.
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
  const hn::CappedTag<float, 4> four;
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
    ARRIS_UNROLL(4)
    for (std::size_t i = 0; i < size; ++i) {
      const std::uint32_t place = points[k][i].value - first;
      if (place >= own.size()) [[unlikely]] {
        sums.add(points[k][i], weighed.normals[i], weighed.weights[k][i]);
        continue;
      }
      auto* const total = reinterpret_cast<float*>(&own[place]);
      const auto weight = hn::Set(four, weighed.weights[k][i]);
      for (std::size_t n = 0; n < 4; n += hn::Lanes(four)) {
        const auto share = hn::Mul(weight, hn::Load(four, &units[i][n]));
        hn::StoreU(hn::Add(hn::LoadU(four, total + n), share), four, total + n);
      }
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

}  // namespace arris::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace arris::detail {

HWY_EXPORT(weigh_by_angle);
HWY_EXPORT(add_weighed);
HWY_EXPORT(find_directions);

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

}  // namespace arris::detail
#endif
