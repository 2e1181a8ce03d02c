#include "shading/tangent_lanes.h"

#include "shading/fast_angle.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shading/tangent_lanes.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace arris::detail::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)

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

}  // namespace arris::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace arris::detail {

HWY_EXPORT(find_tangent_terms);

void find_tangent_terms(TangentLanes& lanes) { HWY_DYNAMIC_DISPATCH(find_tangent_terms)(lanes); }

}  // namespace arris::detail
#endif
