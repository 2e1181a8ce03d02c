#include "shading/corner_lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shading/corner_lanes.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace arris::detail::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)

// Highway's own operations are for interleaved coordinates, which g++ vectorises badly. They
// go by name, as ARM's scalable vectors have no operators.
namespace hn = hwy::HWY_NAMESPACE;
constexpr std::size_t kMostFloats = 16;
constexpr hn::CappedTag<float, kMostFloats> kFloats;
using Floats = hn::Vec<hn::CappedTag<float, kMostFloats>>;

/// `atan2(sine, cosine)` for a sine that is not negative, within 3e-7. It has no branch and no
/// call, so loops over it vectorise, and it is the same on every machine.
HWY_INLINE float fast_angle(float sine, float cosine) {
  constexpr float kPi = std::numbers::pi_v<float>;
  const float run = std::abs(cosine);
  const float larger = sine > run ? sine : run;
  const float t = (sine > run ? run : sine) / (larger + std::numeric_limits<float>::min());
  // Abramowitz and Stegun, 4.4.49, in pairs of terms that need not wait for each other.
  const float s = t * t;
  const float s2 = s * s;
  const float low =
      ((0.1999355085F * s) - 0.3333314528F) + (s2 * ((0.1065626393F * s) - 0.1420889944F));
  const float high =
      ((0.0429096138F * s) - 0.0752896400F) + (s2 * ((0.0028662257F * s) - 0.0161657367F));
  const float series = low + (s2 * s2 * high);
  const float octant = t + (t * s * series);
  const float quadrant = sine > run ? (kPi / 2) - octant : octant;
  return cosine < 0 ? kPi - quadrant : quadrant;
}

HWY_FLATTEN void weigh_by_angle(const SideLanes& HWY_RESTRICT sides, std::size_t count,
                                std::size_t corners, WeightLanes& HWY_RESTRICT out) {
  // The weights are cotangents at first, which fit a float at any scale.
  Lanes<float> has_area;
  const std::size_t lanes = (count + kMostFloats - 1) / kMostFloats * kMostFloats;
  for (std::size_t i = 0; i < lanes; ++i) {
    const Vec3 a = sides.ahead[i];
    const Vec3 b = sides.behind[i];
    const Vec3 area = cross(a, b);
    const double size = length(area);
    // Half the sum of the sides' squares, which is the same from each corner.
    const double counts = size > kFlatShare * (dot(a, a) + dot(b, b) - dot(a, b)) ? 1 : 0;
    const double scale = counts / (size + std::numeric_limits<double>::min());
    out.normals.set(i, (scale * area).as<Vec3f>());
    has_area[i] = static_cast<float>(counts);
    out.weights[0][i] = static_cast<float>(scale * dot(a, b));
    out.weights[1][i] = static_cast<float>(scale * (dot(a, a) - dot(a, b)));
    out.weights[2][i] = static_cast<float>(scale * (dot(b, b) - dot(a, b)));
  }
  for (Lanes<float>& weights : std::span(out.weights).first(corners)) {
    for (std::size_t i = 0; i < lanes; ++i) {
      weights[i] = has_area[i] * fast_angle(1, weights[i]);
    }
  }
}

HWY_FLATTEN void weigh_normals(const WeightLanes& lanes, std::size_t corner, Vec4f* out) {
  const auto& [x, y, z] = lanes.normals;
  for (std::size_t i = 0; i < kBatchSize; i += hn::Lanes(kFloats)) {
    const Floats w = hn::Load(kFloats, &lanes.weights[corner][i]);
    hn::StoreInterleaved4(hn::Mul(w, hn::Load(kFloats, &x[i])),
                          hn::Mul(w, hn::Load(kFloats, &y[i])),
                          hn::Mul(w, hn::Load(kFloats, &z[i])), w, kFloats, &out[i].x);
  }
}

/// Calls `body(rows, others)` on a vector's worth of each at a time, and says if it always held.
template <class Body>
HWY_INLINE bool holds_for_all(std::span<Vec4f> rows, const Vec4f* others, const Body& body) {
  const std::size_t step = hn::Lanes(kFloats);
  bool holds = true;
  for (; rows.size() >= step; rows = rows.subspan(step), others += step) {
    holds &= body(&rows[0].x, &others->x);
  }
  if (!rows.empty()) {
    std::array<std::array<Vec4f, kMostFloats>, 2> last;
    last[0].fill(rows[0]);
    last[1].fill(others[0]);
    std::ranges::copy(rows, last[0].begin());
    std::copy_n(others, rows.size(), last[1].begin());
    holds &= body(&last[0][0].x, &last[1][0].x);
    std::copy_n(last[0].begin(), rows.size(), rows.begin());
  }
  return holds;
}

/// Stores a unit vector where it is finite and longer than `least`, and says if all are.
HWY_INLINE bool store_unit(Floats x, Floats y, Floats z, Floats w, float least, float* out) {
  const Floats size = hn::Sqrt(hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z)));
  const auto counts = hn::And(hn::Gt(size, hn::Set(kFloats, least)), hn::IsFinite(size));
  hn::StoreInterleaved4(hn::IfThenElseZero(counts, hn::Div(x, size)),
                        hn::IfThenElseZero(counts, hn::Div(y, size)),
                        hn::IfThenElseZero(counts, hn::Div(z, size)), w, kFloats, out);
  return hn::AllTrue(kFloats, counts);
}

HWY_INLINE bool direct(float* sums, const float* /*unused*/) {
  Floats x, y, z, w;  // NOLINT(readability-isolate-declaration)
  hn::LoadInterleaved4(kFloats, sums, x, y, z, w);
  const Floats scale =
      hn::Div(hn::Set(kFloats, 1), hn::Add(w, hn::Set(kFloats, std::numeric_limits<float>::min())));
  return store_unit(hn::Mul(scale, x), hn::Mul(scale, y), hn::Mul(scale, z), w, 1e-4F, sums);
}

HWY_FLATTEN bool find_directions(std::span<Vec4f> sums) {
  return holds_for_all(sums, sums.data(), direct);
}

HWY_INLINE Floats cross_part(Floats a, Floats b, Floats c, Floats d) {
  return hn::Sub(hn::Mul(a, b), hn::Mul(c, d));
}

HWY_FLATTEN bool square_to_normals(const Vec4f* normals, std::span<Vec4f> tangents, float least) {
  return holds_for_all(tangents, normals, [least](float* rows, const float* others) HWY_ATTR {
    Floats x, y, z, w, nx, ny, nz, nw;  // NOLINT(readability-isolate-declaration)
    hn::LoadInterleaved4(kFloats, rows, x, y, z, w);
    hn::LoadInterleaved4(kFloats, others, nx, ny, nz, nw);
    // Two cross products, unlike a subtraction, leave a right angle however little is left.
    const Floats bx = cross_part(y, nz, z, ny);
    const Floats by = cross_part(z, nx, x, nz);
    const Floats bz = cross_part(x, ny, y, nx);
    const Floats sign =
        hn::IfThenElse(hn::Lt(w, hn::Zero(kFloats)), hn::Set(kFloats, -1), hn::Set(kFloats, 1));
    return store_unit(cross_part(ny, bz, nz, by), cross_part(nz, bx, nx, bz),
                      cross_part(nx, by, ny, bx), sign, least, rows);
  });
}

HWY_FLATTEN void find_tangent_terms(const SideLanes& HWY_RESTRICT sides,
                                    const TextureLanes& HWY_RESTRICT texture, Vec4f* out) {
  const auto& [own, ahead, behind] = texture.uvs;
  std::array<Lanes<float>, 2> v;
  VectorLanes<float> terms;
  Lanes<float> signs;
  for (std::size_t i = 0; i < kBatchSize; ++i) {
    // In doubles this is exact, so a triangle's corners agree.
    const double area = ((double{ahead[i].x} - own[i].x) * (double{behind[i].y} - own[i].y)) -
                        ((double{ahead[i].y} - own[i].y) * (double{behind[i].x} - own[i].x));
    v[0][i] = ahead[i].y - own[i].y;
    v[1][i] = behind[i].y - own[i].y;
    signs[i] = static_cast<float>((area > 0 ? 1.0 : 0.0) - (area < 0 ? 1.0 : 0.0));
  }
  for (std::size_t i = 0; i < kBatchSize; ++i) {
    const Vec3f a = sides.ahead[i].as<Vec3f>();
    const Vec3f b = sides.behind[i].as<Vec3f>();
    const Vec3f normal = texture.normals[i];
    signs[i] *= (dot(a, a) > 0 ? 1.0F : 0.0F) * (dot(b, b) > 0 ? 1.0F : 0.0F) *
                (squared_length(a - b) > 0 ? 1.0F : 0.0F);
    const Vec3f direction = signs[i] * (v[1][i] * a - v[0][i] * b);
    const Vec3f along = direction - dot(normal, direction) * normal;
    const float angle = fast_angle(std::abs(dot(normal, cross(a, b))),
                                   dot(a, b) - (dot(normal, a) * dot(normal, b)));
    terms.set(i, angle / (length(along) + 1e-30F) * along);
  }
  for (std::size_t i = 0; i < kBatchSize; i += hn::Lanes(kFloats)) {
    hn::StoreInterleaved4(hn::Load(kFloats, &terms.x[i]), hn::Load(kFloats, &terms.y[i]),
                          hn::Load(kFloats, &terms.z[i]), hn::LoadU(kFloats, &signs[i]), kFloats,
                          &out[i].x);
  }
}

}  // namespace arris::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace arris::detail {

HWY_EXPORT(weigh_by_angle);
HWY_EXPORT(weigh_normals);
HWY_EXPORT(find_directions);
HWY_EXPORT(square_to_normals);
HWY_EXPORT(find_tangent_terms);

void weigh_by_angle(const SideLanes& sides, std::size_t count, std::size_t corners,
                    WeightLanes& out) {
  HWY_DYNAMIC_DISPATCH(weigh_by_angle)(sides, count, corners, out);
}

void weigh_normals(const WeightLanes& lanes, std::size_t corner, Vec4f* out) {
  HWY_DYNAMIC_DISPATCH(weigh_normals)(lanes, corner, out);
}

bool find_directions(std::span<Vec4f> sums) { return HWY_DYNAMIC_DISPATCH(find_directions)(sums); }

bool square_to_normals(const Vec4f* normals, std::span<Vec4f> tangents, float least) {
  return HWY_DYNAMIC_DISPATCH(square_to_normals)(normals, tangents, least);
}

void find_tangent_terms(const SideLanes& sides, const TextureLanes& texture, Vec4f* out) {
  HWY_DYNAMIC_DISPATCH(find_tangent_terms)(sides, texture, out);
}

}  // namespace arris::detail
#endif
